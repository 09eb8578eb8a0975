"""Sphinx's settings. The pages are the checkout's own files, where they stand."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The side bar. A new file that fits a pattern needs no entry of its own.
SECTIONS = {
    "Lessons": ["notebooks/*.ipynb", "notebooks/*.md"],
    "Teaching": ["docs/teaching.md", "docs/teaching/*.md", "docs/homework.md", "docs/assign*.md"],
    "Manual": ["docs/**/*.md", "data/README.md"],
    "Package": ["website/api.md"],
}
STILL = "A still picture: its controls need JupyterLab."

project = html_title = "kmlearn"
root_doc = "README"
exclude_patterns = [".*", "**/.*", "build", "my-course"]
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "sphinx-mathjax-offline",
]

nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = "Make your guess, then open", "Close"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
highlight_language = "python"
suppress_warnings = ["misc.highlighting_failure"]  # a usage line is no shell command

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
napoleon_use_ivar = True

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["course.css"]
html_show_copyright = html_copy_source = False


def pages_by_section():
    """Each page under the first section that it fits, with a folder's README first."""
    sections, seen = {}, set()
    for caption, patterns in SECTIONS.items():
        sections[caption] = []
        for pattern in patterns:
            found = sorted(set(ROOT.glob(pattern)) - seen)
            seen.update(found)
            names = [file.relative_to(ROOT).as_posix() for file in found]
            sections[caption] += [name for name in names if "/." not in name]
    return sections


PAGES = pages_by_section()
include_patterns = ["README.md", *(name for names in PAGES.values() for name in names)]


def side_bar():
    trees = [
        "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", *names, "```"])
        for caption, names in PAGES.items()
    ]
    return "\n\n" + "\n\n".join(trees)


def for_reading(notebook):
    """Fold what would give a guess away, and show each picture at its size, with its caption."""
    notebook["metadata"]["language_info"]["pygments_lexer"] = "ipython3"
    for cell in notebook["cells"]:
        metadata = cell["metadata"]
        if "reveal" in metadata.get("tags", []):
            metadata["tags"].append("hide-output")
        for output in cell.get("outputs", []):
            if "image/png" not in output.get("data", {}):
                continue
            text = "".join(output["data"].get("text/plain", "")).strip("<>")
            image = {"alt": text, **output["metadata"].get("image/png", {})}
            metadata["mystnb"] = {"image": {key: str(value) for key, value in image.items()}}
            if text.startswith("Explorer: "):
                caption = f"{text.removeprefix('Explorer: ')} *{STILL}*"
                metadata["mystnb"]["figure"] = {"caption": caption}
    return notebook


def prepare(app, name, source):
    if name == root_doc:
        source[0] += side_bar()
    elif (ROOT / f"{name}.ipynb").exists():
        source[0] = json.dumps(for_reading(json.loads(source[0])))


def setup(app):
    app.connect("source-read", prepare)
