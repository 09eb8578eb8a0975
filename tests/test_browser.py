"""Every notebook in real JupyterLab, with no network: run it, move sliders, drag points."""

import pytest
from browser import CHROMIUM, jupyterlab, pixels
from course import NOTEBOOKS, read, shows_explorer, stem

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome on the PATH"),
    pytest.mark.xdist_group("browser"),
]
SLIDERS = ".widget-slider:not(.km-stepper *) .noUi-target:not([disabled]) .noUi-handle"


@pytest.fixture(scope="module")
def open_notebook(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as opener:
        yield opener


def live_explorer(tab, index):
    explorer = tab.show_cell(index).locator(".km-explorer")
    explorer.locator(".km-picture").scroll_into_view_if_needed()
    tab.settle()
    return explorer


def changes_picture(tab, explorer, action):
    before = pixels(explorer)
    action()
    tab.settle()
    assert explorer.locator(".km-failed").count() == 0, explorer.inner_text()
    return pixels(explorer) != before


def drag(page, thing, across, up, steps=5):
    thing.hover(force=True)
    box = thing.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x + across, y - up, steps=steps)
    page.mouse.up()


def use(tab, explorer):
    """Move the sliders to their ends, step, and move a handle by mouse and by key."""
    slid = [
        changes_picture(tab, explorer, lambda knob=knob, key=key: knob.press(key))
        for knob in explorer.locator(SLIDERS).all()
        for key in ("End", "Home", "ArrowRight")
    ]
    assert any(slid) or not slid
    buttons = [explorer.get_by_role("button", name=name).first for name in ("Back", "Step")]
    if explorer.locator(".km-stepper .noUi-handle:not([aria-valuemax='0.0'])").count():
        stepped = [changes_picture(tab, explorer, button.click) for button in buttons]
        assert any(stepped)
    handle = explorer.locator(".km-handle").last
    if handle.count():
        assert changes_picture(tab, explorer, lambda: drag(tab.page, handle, -40, 30))
        assert changes_picture(tab, explorer, lambda: handle.press("Shift+ArrowDown"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=stem)
def test_notebook_runs_and_its_explorers_are_live(open_notebook, path):
    places = [i for i, cell in enumerate(read(path).cells) if shows_explorer(cell)]
    with open_notebook(path.name) as tab:
        tab.show_cell(places[0]).locator(".jp-RenderedImage img").last.wait_for(state="attached")
        for cell in tab.run_all()["cells"]:
            assert cell["cell_type"] != "code" or cell["execution_count"], cell["id"]
            assert all(out["output_type"] != "error" for out in cell.get("outputs", [])), cell
        for index in places:
            explorer = live_explorer(tab, index)
            assert explorer.bounding_box()["height"] <= 640, "it must fit a slide under its cell"
            use(tab, explorer)
            assert tab.show_cell(index).locator(".jp-OutputArea img").count() == 1
        assert tab.outside == []


@pytest.fixture(scope="module")
def scratch(open_notebook):
    """Runs code in place of the start page's, on a narrow high-density screen."""
    screen = {"viewport": {"width": 800, "height": 900}, "device_scale_factor": 2}
    with open_notebook(NOTEBOOKS[0].name, **screen) as tab:

        def run(code):
            cell = "jupyterapp.shell.currentWidget.model.cells.get(1)"
            tab.page.evaluate(f"code => {cell}.sharedModel.setSource(code)", code)
            tab.run_all()
            return tab, live_explorer(tab, 1)

        yield run


KMEANS = (
    "from kmlearn.explore.kmeans import explore_kmeans\nexplore_kmeans('four blobs', 4, seed=0)"
)
ECHO = """
import time
from kmlearn.explore.controls import slider
from kmlearn.explore.explorer import Explorer
seen = []
def draw(panels, now):
    seen.append(now.n)
    time.sleep(2 if len(seen) > 1 and 0 < now.n < 100 else 0)
    if now.n == 0:
        raise ValueError("<b>$x$</b> 簇")
    return f"{now.n} after {len(set(seen))}"
Explorer({"n": slider("n", 0, 100, 1)}, draw)
"""


def test_fits_a_narrow_window_and_is_sharp(scratch):
    tab, explorer = scratch(KMEANS)
    picture = explorer.locator(".km-picture")
    sharp = "image => Math.abs(image.naturalWidth - 2 * image.clientWidth) <= 2"
    tab.wait_for(lambda: picture.evaluate(sharp), "a picture with two pixels to each of the page's")
    for part in [explorer, explorer.locator(".km-controls")]:
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth + 1")
    assert picture.bounding_box()["x"] + picture.bounding_box()["width"] <= 800


def test_play_goes_from_the_start_to_the_end(scratch):
    tab, explorer = scratch(KMEANS)
    explorer.locator(".km-caption").evaluate("""caption => {
        window.told = "";
        new MutationObserver(() => told += caption.textContent).observe(caption, {childList: true});
    }""")
    explorer.locator(".widget-play button").first.click()
    tab.page.wait_for_function("told.startsWith('Start:') && told.endsWith('no label changed.')")


def test_values_passed_during_a_slow_frame_are_skipped_not_queued(scratch):
    tab, explorer = scratch(ECHO)
    explorer.locator(".noUi-handle").evaluate("""knob => {
        const press = () => knob.dispatchEvent(new KeyboardEvent("keydown", {key: "Right"}));
        for (let i = 0; i < 99; i++) press();
    }""")
    caption = explorer.get_by_text("100 after").inner_text()
    assert int(caption.split()[-1]) <= 4


def test_an_error_is_plain_text_and_the_next_move_works(scratch):
    tab, explorer = scratch(ECHO)
    explorer.locator(".noUi-handle").press("Home")
    assert explorer.locator(".km-failed .km-caption").inner_text().endswith("<b>$x$</b> 簇")
    explorer.locator(".noUi-handle").press("End")
    explorer.locator(":not(.km-failed) > .km-caption", has_text="100 after").wait_for()
