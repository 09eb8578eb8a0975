"""Build the course as web pages, from the notebooks' saved outputs. Any warning fails the build."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parent.parent

parser = argparse.ArgumentParser(prog="start.py site", description=__doc__)
parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, help="default: build/site")
chosen = parser.parse_args().folder
if chosen and chosen.exists():
    parser.error(f"{chosen} exists already: name a new folder")
site = (chosen or ROOT / "build" / "site").expanduser().resolve()

# Always from nothing: Sphinx warns only of the pages that it rereads, and never removes one.
with tempfile.TemporaryDirectory() as scratch:
    pages = Path(scratch, "pages")
    options = ["--conf-dir", ROOT / "website", "--doctree-dir", Path(scratch, "doctrees")]
    status = build_main(list(map(str, [*options, "--quiet", "--fail-on-warning", ROOT, pages])))
    if (pages / "README.html").exists():
        shutil.copy(pages / "README.html", pages / "index.html")
        if not chosen and site.exists():
            shutil.rmtree(site)
        shutil.copytree(pages, site)
        print(f"Open {site / 'index.html'}")
sys.exit("The site has faults: see the warnings above." if status else 0)
