"""Prints the licences of the crates that a release for the given target is built from."""

import json
import pathlib
import subprocess
import sys


def cargo(*arguments):
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


target = sys.argv[1]
tree = cargo("tree", "--workspace", "--all-features", "--edges=normal", "--prefix=none", f"--target={target}")
used = {tuple(line.split()[:2]) for line in tree.splitlines()}
metadata = cargo("metadata", "--format-version=1", "--all-features", f"--filter-platform={target}")

sys.stdout.reconfigure(encoding="utf-8")
print("Carom is built with Rust's standard library (MIT OR Apache-2.0) and these crates.")
for crate in json.loads(metadata)["packages"]:
    if crate["source"] is None or (crate["name"], "v" + crate["version"]) not in used:
        continue
    print(f"\n======== {crate['name']} {crate['version']}: {crate['license']}, {crate['repository']}")
    for path in sorted(pathlib.Path(crate["manifest_path"]).parent.iterdir()):
        if path.is_file() and path.name.upper().startswith(("LICEN", "COPY", "NOTICE")):
            print(f"\n-------- {path.name}\n{path.read_text(encoding='utf-8', errors='replace')}")
