"""Runs release 1's scripts through two `carom` programs. Today's must answer all that release 1's does, and may add fields.

usage: scripts.py RELEASE_1_SOURCE OLD_CAROM NEW_CAROM [FLAG...]
"""

import json
import subprocess
import sys
from pathlib import Path


def commands(lines):
    for line in lines:
        if "repeat" in line:
            yield from commands(line["do"] * line["repeat"])
        elif "about" not in line:
            yield json.dumps({key: value for key, value in line.items() if key not in ("expect", "within")})


def run(carom, script):
    text = "\n".join(script)
    done = subprocess.run([carom, "run", *flags, "-"], input=text, capture_output=True, text=True, timeout=120)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if len(answers) != len(script):
        sys.exit(f"{carom} answered {len(answers)} of {len(script)} lines: {done.stderr}")
    return answers


def includes(new, old):
    if isinstance(old, dict) and isinstance(new, dict):
        # Messages may be reworded, and each client is given snapshots in the newest format that it reads.
        return all(key in new and (key in ("message", "snapshot") or includes(new[key], old[key])) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(includes, new, old))
    return new == old


source, old_carom, new_carom, *flags = sys.argv[1:]
tests = Path(source, "clients/cli/tests")
scripts = {"tour.txt": [line.split(" => ")[0] for line in (tests / "commands/tour.txt").read_text().splitlines()]}
for case in sorted(tests.glob("cases/*.jsonl")):
    scripts[case.name] = list(commands(map(json.loads, case.read_text().splitlines())))

for name, script in scripts.items():
    for command, old, new in zip(script, run(old_carom, script), run(new_carom, script)):
        if old.get("error") in ("disconnected", "malformed", "version") or not includes(new, old):
            sys.exit(f"{name}: {command} gives {old} from release 1, and {new} today")
print(f"{sum(map(len, scripts.values()))} answers agree")
