"""Every notebook has the course's shape, and reads well with no kernel."""

import re

import nbformat
import pytest
from course import LESSONS, NOTEBOOKS, read, shows_explorer, stem, tagged, tags

from kmlearn.notebooks import WIDGET_VIEW

TAGS = {"exercise", "check", "hint", "solution", "quiz", "answer", "setup", "reveal"}
FOLDED = {"hint", "solution", "answer"}
SLIDE_TYPES = {"slide", "subslide", "fragment", "skip", "notes", ""}  # "" stays on the same slide
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=stem)
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=stem)


@every_notebook
def test_is_valid_with_named_cells_known_tags_and_slides(path):
    notebook = read(path)
    nbformat.validate(notebook)
    for cell in notebook.cells:
        assert re.fullmatch(r"[a-z][a-z0-9-]*", cell.id) and not re.fullmatch(
            "[0-9a-f]{8}", cell.id
        )
        assert tags(cell) <= TAGS, cell.id  # which also rules out nbval's ways of looking away
        assert "NBVAL_" not in cell.source, cell.id
        assert cell.metadata.slideshow.slide_type in SLIDE_TYPES, cell.id


@every_notebook
def test_was_run_cleanly_from_top_to_bottom(path):
    code = [cell for cell in read(path).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.id


@every_notebook
def test_shows_its_explorers_without_a_kernel(path):
    notebook = read(path)
    assert "widgets" not in notebook.metadata
    assert WIDGET_VIEW not in path.read_text(encoding="utf-8")
    explorers = list(filter(shows_explorer, notebook.cells))
    assert explorers
    for cell in explorers:
        assert "image/png" in cell.outputs[-1].data, cell.id
        assert "cannot be drawn" not in cell.outputs[-1].data["text/plain"], cell.id


@every_notebook
def test_whatever_is_folded_is_tagged_and_the_reverse(path):
    """A homework copy is made by the tags alone."""
    for cell in read(path).cells:
        folded = re.fullmatch(
            r"<details><summary>.+</summary>\n\n.+\n\n</details>", cell.source, re.S
        )
        assert bool(folded) == bool(tags(cell) & FOLDED) == ("<details" in cell.source), cell.id


@every_notebook
def test_links_lead_to_lessons_on_the_start_page(path):
    def links(path):
        return set(re.findall(r"\]\(([^)]+\.ipynb)\)", "".join(c.source for c in read(path).cells)))

    assert links(path) | {path.name} <= links(NOTEBOOKS[0])


@every_lesson
def test_each_exercise_has_a_check_a_hint_and_a_solution(path):
    cells = read(path).cells
    places = [i for i, cell in enumerate(cells) if "exercise" in tags(cell)]
    assert len(places) >= 3
    for i in places:
        stub, check, hint, solution = cells[i : i + 4]
        assert [tags(check), tags(hint), tags(solution)] == [{"check"}, {"hint"}, {"solution"}]
        name = re.fullmatch(r"check\((\w+)\)", check.source)[1]
        assert f"def {name}(" in stub.source and f"def {name}(" in solution.source
    assert len(tagged(path, "check")) == len(tagged(path, "solution")) == len(places)


@every_lesson
def test_has_predictions_take_aways_a_quiz_and_sources(path):
    cells = read(path).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for part in ["**Predict", "**Try this", "## Take-aways", "## Check yourself", "## Sources"]:
        assert part in text
    assert re.search(r"\*\* \([^)]*[\u4e00-\u9fff]", text), "key terms come with their Chinese"
    questions = [i for i, cell in enumerate(cells) if "quiz" in tags(cell)]
    assert 3 <= len(questions) <= 5
    assert all(tags(cells[i + 1]) == {"answer"} for i in questions)


@every_lesson
def test_its_key_terms_are_in_the_glossary_with_the_same_chinese(path):
    glossary = path.with_name("glossary.md").read_text(encoding="utf-8")
    rows = [line.split(" | ") for line in glossary.splitlines() if ".ipynb)" in line]
    english = {row[1]: row[0].lower() for row in rows}
    text = "\n".join(cell.source for cell in read(path).cells)
    terms = re.findall(r"\*\*([^*]+)\*\*[a-z, ]*\(([^()]*[\u4e00-\u9fff][^()]*)\)", text)
    for term, chinese in terms:
        assert term.lower()[:5] in english.get(chinese, ""), (term, chinese)
    assert {row[1] for row in rows if path.name in row[3]} <= {chinese for _, chinese in terms}
