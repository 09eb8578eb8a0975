"""Lesson 8 in JupyterLab: from an upload to a saved file, whatever the upload's size."""

import csv

import numpy as np
import pytest
from browser import CHROMIUM, jupyterlab, wait_for
from PIL import Image

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome on the PATH"),
    pytest.mark.xdist_group("browser"),
]
MESSAGE_LIMIT = 10 * 2**20  # bytes; the server closes the connection at a longer message


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """Gives the tool in a cell of the running lesson, its tab, and the folder that it saves in."""
    home = tmp_path_factory.mktemp("lab")
    with jupyterlab(home) as open_notebook, open_notebook("08_your_own_data.ipynb") as tab:
        ids = [cell["id"] for cell in tab.run_all()["cells"]]

        def tool(cell):
            explorer = tab.show_cell(ids.index(cell)).locator(".km-explorer")
            return explorer, tab, home / "course" / "notebooks"

        yield tool


def turn_to(tool, page):
    def is_open():  # A click can miss while JupyterLab is still scrolling to the cell.
        label.click()
        return "lm-mod-current" in label.get_attribute("class")

    label = tool.locator(".lm-TabBar-tab", has_text=f". {page}")
    wait_for(is_open, f"the {page} page")


def upload(tool, file):
    turn_to(tool, "File")
    with tool.page.expect_file_chooser() as dialog:
        tool.get_by_role("button", name="Upload a file").click()
    dialog.value.set_files(file)


def save(tool, answer="Saved"):
    turn_to(tool, "Save")
    tool.get_by_role("button", name="Save", exact=True).click()
    tool.get_by_text(answer).wait_for()


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_from_upload_to_save(lesson, tmp_path):
    tool, tab, folder = lesson("explore-table")
    names = ["学号", "<i>身高</i>", "$a$ to $b$"]
    rows = [[str(i + 1), str(150 + 30 * (i % 2) + i), f"{i % 3 + 1},500"] for i in range(8)]
    file = tmp_path / "班级.txt"
    file.write_text("\n".join(map("\t".join, [names, *rows])), encoding="gbk")
    upload(tool, file)
    tool.locator(".km-failed", has_text='decimal=","').wait_for()
    tool.get_by_label("reading options").fill('decimal=",", encoding="gbk"')
    tool.get_by_label("reading options").press("Enter")
    tool.get_by_text("8 rows clustered on 2 columns").wait_for()

    turn_to(tool, "Columns")
    assert not tool.get_by_role("checkbox", name="学号").is_checked()
    assert "looks like an id" in tool.locator(".km-ticks tr", has_text="学号").inner_text()
    tool.get_by_role("checkbox", name="$a$ to $b$").uncheck()
    tool.get_by_text("8 rows clustered on 1 column.").wait_for()
    tool.locator(".noUi-handle").press("ArrowLeft")
    tab.settle()
    turn_to(tool, "Profile")
    assert "<i>身高</i>" in tool.locator("table:visible").inner_text()
    assert tool.locator(".km-page :is(i:not(.fa), mjx-container)").count() == 0

    target = folder / "班级_clusters.csv"
    target.write_bytes(b"precious")
    save(tool, "That file exists")
    assert target.read_bytes() == b"precious"
    tool.get_by_role("button", name="Replace it").click()
    tool.get_by_text("Saved").wait_for()
    header, *saved = (line.split(";") for line in target.read_text("utf-8-sig").splitlines())
    assert header == [*names, "cluster"]
    assert [row[:3] for row in saved] == rows
    assert "".join(row[3] for row in saved) in ("01010101", "10101010")


def test_a_table_over_the_message_limit_arrives_whole(lesson, tmp_path):
    tool, _, folder = lesson("explore-table")
    rows = [[f"{i} {'words ' * 60}", str(i % 2 * 100 + i % 7)] for i in range(30_000)]
    file = tmp_path / "long.csv"
    file.write_text("\n".join(map(",".join, [["note", "x"], *rows])), encoding="utf-8")
    assert file.stat().st_size > MESSAGE_LIMIT
    upload(tool, file)
    tool.get_by_text("30,000 rows clustered").wait_for()
    save(tool)
    assert [row[:2] for row in rows_of(folder / "long_clusters.csv")[1:]] == rows


def test_a_photo_over_the_message_limit_is_repainted_at_full_size(lesson, tmp_path):
    tool, _, folder = lesson("explore-photo")
    file = tmp_path / "noise.bmp"
    Image.fromarray(np.random.default_rng(0).integers(256, size=(1800, 2000, 3), dtype="u1")).save(
        file
    )
    assert file.stat().st_size > MESSAGE_LIMIT
    upload(tool, file)
    tool.get_by_text("2,000 × 1,800 pixels").wait_for()
    save(tool)
    with Image.open(folder / "noise_palette.png") as saved:
        assert saved.size == (2000, 1800) and len(saved.getcolors()) == 2
