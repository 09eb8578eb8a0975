"""Open every page of the built site in Chromium, with no network: is all of it there?"""

import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.append(str(CHECKOUT / "tests"))

from browser import CHROMIUM  # noqa: E402
from course import NOTEBOOKS, read, tags  # noqa: E402

site = Path(sys.argv[1]).resolve()
faults, anchors, links = [], {}, set()


def each(page, selector, value):
    return page.locator(selector).evaluate_all(f"found => found.map(it => {value})")


def check_lesson(page, cells):
    folds = sum(bool(tags(cell) & {"hint", "solution", "answer"}) for cell in cells)
    reveals = sum("reveal" in tags(cell) for cell in cells)
    pictures = sum("image/png" in o.get("data", {}) for c in cells for o in c.get("outputs", []))
    if page.locator("article details:not([open]) > :nth-child(2)").count() < folds + reveals:
        yield "an answer is not folded"
    if each(page, ".cell_output img", "it.naturalWidth > 0") != [True] * pictures:
        yield "a picture is missing"


with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
    page.on("requestfailed", lambda request: faults.append(f"cannot load {request.url}"))
    lessons = {site / "notebooks" / f"{path.stem}.html": read(path).cells for path in NOTEBOOKS}
    for file in sorted({*site.rglob("*.html"), *lessons}):
        page.goto(file.as_uri())
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        found = list(check_lesson(page, lessons[file])) if file in lessons else []
        if page.locator(".math:not(:has(mjx-container)), mjx-merror").count():
            found.append("a formula is not set")
        faults += [f"{file.relative_to(site)}: {fault}" for fault in found]
        anchors[file] = {"", *each(page, "[id]", "it.id")}
        links |= {(file, link) for link in each(page, "a[href]", "it.href")}

for file, link in sorted(links):
    parts = urlsplit(link)
    target = Path(url2pathname(parts.path))
    if parts.scheme == "file" and not (
        target.is_file() and unquote(parts.fragment) in anchors.get(target, {""})
    ):
        faults.append(f"{file.relative_to(site)}: broken link to {link}")
print(f"Looked at {len(anchors)} pages and {len(links)} links.")
sys.exit("\n".join(faults) or 0)
