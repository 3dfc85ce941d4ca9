"""Compares two builds of the API's pages. Every declaration of release 1 must stand, and no closed type may grow.

Unlike cargo-semver-checks, the pages follow a type that has moved to another crate and is re-exported.

usage: api.py OLD_PAGES NEW_PAGES
"""

import html
import re
import sys
from pathlib import Path

CRATES = ["carom_core", "carom_levels", "carom_proto", "carom_client", "carom_server"]
DECLARATION = r'<pre class="rust item-decl">(.*?)</pre>'
MEMBER = r'class="code-header">(.*?)</h\d>|<span id="(?:structfield|variant)\.[^>]*>(.*?)</span>'
# What a user who writes a literal, a match or an impl has to name in full.
CLOSED_MEMBER = r'id="((?:structfield|variant|tymethod)\.[\w.]+)"'


def plain(markup, name):
    """A declaration without what may change harmlessly: its layout, parameters' names, `const`, and `Self`."""
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).replace("§", "").replace("ⓘ", "").split())
    text = re.sub(r"\bSelf\b", name, text)
    if re.search(r"\bfn\b", text):
        text = re.sub(r"\b[a-z_][a-z_0-9]*: |\bconst (?=fn)", "", text)
    return re.sub(r",(?=\))", "", text.replace(" ", ""))


def read(page):
    """A page without blanket impls, which are other crates' business, and without the methods that a trait dictates."""
    own = re.split(r'id="(?:blanket-implementations|implementors)"', page.read_text())[0]
    return re.sub(r'class="method trait-impl">.*?</section>', "", own, flags=re.S)


def declarations(page, text):
    kind, name, _ = page.name.split(".")
    found = ["".join(groups) for groups in re.findall(MEMBER, text, re.S)]
    if kind in ("fn", "type"):
        found += re.findall(DECLARATION, text, re.S)
    if kind == "constant":
        found.append(re.search(DECLARATION, text, re.S)[1].split(" = ")[0])
    return {plain(markup, name) for markup in found if "Freeze" not in markup}


def is_closed(text):
    return not re.search("non_exhaustive|private fields", re.search(DECLARATION, text, re.S)[1])


def breaks(old_page, new_page):
    if not new_page.exists():
        return ["is gone"]
    old, new = read(old_page), read(new_page)
    found = [f"lacks {gone}" for gone in sorted(declarations(old_page, old) - declarations(new_page, new))]
    if is_closed(old):
        added = set(re.findall(CLOSED_MEMBER, new)) - set(re.findall(CLOSED_MEMBER, old))
        found += [f"is closed, but gained {member}" for member in sorted(added)]
        found += [] if is_closed(new) else ["can no longer be written out in full"]
    return found


old_pages, new_pages = map(Path, sys.argv[1:])
pages = [page for crate in CRATES for page in sorted((old_pages / crate).rglob("*.*.html"))]
items = [page.relative_to(old_pages) for page in pages if re.search(DECLARATION, page.read_text(), re.S)]
problems = [f"{item} {problem}" for item in items for problem in breaks(old_pages / item, new_pages / item)]
if problems or not items:
    sys.exit("\n".join(problems) or "release 1 has no pages")
print(f"{len(items)} items stand")
