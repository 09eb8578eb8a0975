"""Every control of every explorer, and the wiring that they share."""

import gc

import ipywidgets as widgets
import numpy as np
import pytest
from course import EXPLORER_FILES, drawn, explorers_in
from matplotlib.artist import Artist

from kmlearn.explore.controls import Counter, Handles, Stepper, choice, slider
from kmlearn.explore.explorer import Explorer
from kmlearn.plots import clusters

MOST_STOPS = 12  # on one slider, both ends included


def settings(control):
    """Values over a control's whole range."""
    if isinstance(control, Stepper):
        return settings(control.slider)
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        notches = round((control.max - control.min) / control.step)
        stops = np.unique(np.linspace(0, notches, MOST_STOPS).round()).astype(int).tolist()
        return [min(control.min + stop * control.step, control.max) for stop in stops]
    if isinstance(control, Counter):
        return [control.value + presses for presses in (1, 2, 3)]
    if isinstance(control, widgets.Checkbox | widgets.ToggleButton):
        return [False, True]
    if isinstance(control, widgets.SelectMultiple):
        return [(option,) for option in control.options] + [tuple(control.options)]
    return list(getattr(control, "options", []))


def values_of(explorer):
    return {name: control.value for name, control in explorer.controls.items()}


def sweep(explorer, name):
    """Move one control everywhere, then put it back. Returns the different things seen."""
    control, seen = explorer.controls[name], {(explorer.screen.png, explorer.screen.caption)}
    home = control.value
    if isinstance(control, Handles):
        # Each corner, with up to three handles heaped there.
        box = explorer.picture.panels[control.panel].get_position()
        drags = [(i, x, y) for x, y in box.corners() for i in range(min(len(home), 3))]
        moves = [(explorer.screen, "dragged", {"index": i, "x": x, "y": y}) for i, x, y in drags]
    else:
        moves = [(control, "value", value) for value in settings(control)]
    for owner, trait, value in [*moves, (control, "value", home)] if moves else []:
        setattr(owner, trait, value)
        if explorer.error:
            raise AssertionError(f"{name} = {value!r}") from explorer.error
        seen.add((explorer.screen.png, explorer.screen.caption))
    return seen if moves else None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("file", EXPLORER_FILES)
def test_every_control_works_over_its_range_and_changes_something(file):
    assert explorers_in(file), "an explorer is a function annotated `-> Explorer`"
    for make in explorers_in(file):
        explorer = make()
        assert explorer.error is None, explorer
        assert explorer.picture.size[0] <= 900 and explorer.picture.size[1] <= 430, "fit a slide"
        for name, control in explorer.controls.items():
            idle = getattr(control, "disabled", False)
            seen = sweep(explorer, name)
            assert idle or seen is None or len(seen) > 1, f"{make.__name__}: {name} does nothing"
        for ax in explorer.picture.panels.values():
            for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
                words = any(c.isalpha() for tick in axis.get_ticklabels() for c in tick.get_text())
                assert axis.get_label_text() or words or not len(axis.get_ticklocs()), "label it"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("file", EXPLORER_FILES)
def test_controls_work_in_any_combination(file):
    rng = np.random.default_rng(0)
    for make in explorers_in(file):
        explorer = make()
        for name in rng.choice(list(explorer.controls), 30):
            if values := settings(explorer.controls[name]):
                explorer.move(**{name: values[rng.integers(len(values))]})
            if explorer.error:
                raise AssertionError(f"{values_of(explorer)}") from explorer.error


@pytest.fixture
def toy():
    """A run of n steps. It cannot be drawn at n = 13, and counts its fits."""
    fits = []

    def fit(now):
        fits.append(now.n)
        if now.n == 13:
            raise ValueError("Thirteen is <b>unlucky</b>.")
        return range(now.n)

    def draw(panels, now):
        clusters.frame(panels["A"], np.array([[0, 0], [10, 10]]))
        clusters.dots(panels["A"], now.spot, "spot", marker="o")
        panels["B"].plot(now.run[: now.step + 1])
        return f"{now.step} of {now.n}"

    controls = {"n": slider("n", 1, 200, 5), "step": Stepper(), "spot": Handles("Spot", [[1, 1]])}
    explorer = Explorer(controls, draw, fit=fit, layout="AB", size=(400, 200))
    explorer.fits = fits
    return explorer


def test_stepping_stays_within_the_run_and_never_refits(toy):
    stepper, captions = toy.controls["step"], []
    for button in [stepper.back] + [stepper.forward] * 5 + [stepper.back]:
        button.click()
        captions.append(int(toy.screen.caption[0]))
    stepper.play.value = 1
    assert captions == [0, 1, 2, 3, 4, 4, 3] and toy.screen.caption == "1 of 5"
    assert toy.fits == [5]


def test_the_step_keeps_its_place_or_follows_the_end(toy):
    assert toy.move(step=2, n=9).screen.caption == "2 of 9"
    assert toy.move(n=2).screen.caption == "1 of 2"
    assert toy.move(n=9).screen.caption == "1 of 9"
    assert toy.move(step=8, n=3).screen.caption == "2 of 3"
    assert toy.move(n=20).screen.caption == "19 of 20"
    assert toy.controls["step"].play.max == toy.controls["step"].slider.value == 19


def test_an_error_is_shown_until_it_is_mended(toy):
    for moves in [{"n": 13}, {"step": 1}]:
        toy.move(**moves)
        assert toy.screen.failed and "Thirteen is <b>unlucky</b>." in toy.screen.caption
    toy.move(n=14)
    assert (toy.error, toy.screen.failed, toy.screen.caption) == (None, False, "1 of 14")


@pytest.mark.parametrize("pixels", [400, 800])
def test_a_drag_lands_where_the_pointer_is_at_any_density(toy, pixels):
    toy.screen.pixels = pixels
    left, bottom, right, top = toy.screen.handles[0]["box"]
    middle = {"x": (left + right) / 2, "y": (bottom + top) / 2}
    toy.screen.dragged = {"index": 0, **middle}
    np.testing.assert_allclose(drawn(toy, "A", "spot").get_xydata(), [[5, 5]])
    assert {way: toy.screen.handles[0][way] for way in "xy"} == pytest.approx(middle)


def test_one_frame_a_move_and_nothing_piles_up(toy):
    def artists_after(values):
        for n in values:
            toy.move(n=n)
        gc.collect()
        return sum(isinstance(thing, Artist) for thing in gc.get_objects())

    frames = []
    toy.move(step=4).screen.observe(frames.append, "png")
    before = artists_after(range(20, 50))
    assert artists_after(range(50, 150)) < before + 50
    assert len(frames) == 130 and len(toy.picture.remembered) <= 48


def test_the_picture_is_sent_before_other_widgets_even_after_an_error(monkeypatch):
    def fit(now):
        note.value = ""
        note.value = f"{1 / now.n}"

    note, sent = widgets.HTML(), []
    explorer = Explorer(
        {"n": slider("n", 0, 5, 1)}, lambda _, now: str(now.n), fit=fit, after=[note]
    )
    for widget in (note, explorer.screen):
        monkeypatch.setattr(widget, "_send", lambda message, **_: sent.append(message["state"]))
    explorer.move(n=2).move(n=0)
    assert sent[0]["caption"] == "2" and sent[1] == {"value": "0.5"} and sent[-1] == {"value": ""}


def test_a_setting_that_a_control_lacks_is_refused():
    with pytest.raises(ValueError, match="k goes from 1 to 12, but got 13"):
        slider("k", 1, 12, 13)
    with pytest.raises(ValueError, match="'a', 'b'.*not 'c'"):
        choice("data", "ab", "c")
