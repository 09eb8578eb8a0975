"""The wiring that every explorer shares: when a control moves, fit, draw and show.

Frames cannot queue up. A widget holds back its next value until the kernel has dealt with the
last, then sends only the newest; so all the work is done inside the callback, on no other thread.
"""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets

from kmlearn.explore.controls import Handles, Stepper
from kmlearn.plots.picture import Panels, Picture

Controls = dict[str, Any]
Now = SimpleNamespace  # each control's value under its name, and what `fit` gave under `run`


def as_address(png: bytes, widget: object) -> str:
    """A browser shows a picture sooner when its address holds it than when it has to fetch it."""
    return f"data:image/png;base64,{b64encode(png).decode()}"


class Screen(anywidget.AnyWidget):
    """The picture in the browser, with its handles and caption."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("screen.css").read_text(encoding="utf-8")

    size = traitlets.Tuple().tag(sync=True)
    png = traitlets.Bytes().tag(sync=True, to_json=as_address)
    caption = traitlets.Unicode().tag(sync=True)
    failed = traitlets.Bool().tag(sync=True)
    handles: Any = traitlets.List().tag(sync=True)
    # These two come from the browser. Places run from 0 to 1, rightwards and upwards.
    pixels = traitlets.Int().tag(sync=True)
    dragged: Any = traitlets.Dict().tag(sync=True)


class Explorer:
    """Controls above a picture that follows them.

    controls: widgets by name; at most one Stepper and one Handles.
    draw(panels, now): draws on the panels and returns a caption.
    fit(now): the slow part, kept as `now.run` while only the Stepper moves. A Stepper goes
        through `len(now.run)` steps.
    adjust(controls, changed): makes controls follow one another. `changed` holds the names of
        those that moved: at first, all of them.
    layout, size: as for a Picture.
    after: other widgets that follow the controls. Their changes wait until the picture is sent.
    """

    def __init__(
        self,
        controls: Controls,
        draw: Callable[[Panels, Now], str],
        *,
        fit: Callable[[Now], Any] = lambda now: None,
        adjust: Callable[[Controls, set[str]], None] = lambda controls, changed: None,
        layout: str = "A",
        size: tuple[int, int] = (900, 400),
        after: Sequence[widgets.Widget] = (),
    ) -> None:
        self.controls, self.draw, self.fit, self.adjust = controls, draw, fit, adjust
        self.after = after
        self.steppers = {name: c for name, c in controls.items() if isinstance(c, Stepper)}
        self.handles = next((c for c in controls.values() if isinstance(c, Handles)), None)
        self.picture = Picture(layout, size)
        self.screen = Screen(size=size, pixels=size[0])
        self.now = Now(run=None)
        self.error: Exception | None = None
        self._busy = False

        bar = widgets.Box([c for c in controls.values() if c is not self.handles])
        self.widget = widgets.VBox([bar.add_class("km-controls"), self.screen])
        self.widget.add_class("km-explorer")
        for name, control in controls.items():
            control.observe(lambda _, name=name: self._refresh({name}), "value")
        self.screen.observe(lambda _: self._refresh(set()), "pixels")
        self.screen.observe(self._drag, "dragged")
        self._refresh(set(controls))

    def move(self, **values: Any) -> "Explorer":
        """Move controls from code, one after another, as a learner would."""
        for name, value in values.items():
            self.controls[name].value = value
        return self

    def _refresh(self, changed: set[str]) -> None:
        if self._busy:  # we are moving a control ourselves
            return
        with ExitStack() as held, self._reporting_errors():
            for widget in self.after:
                held.enter_context(widget.hold_sync())
            if self.error or changed - set(self.steppers):
                self.adjust(self.controls, changed)
                self.now = Now(**{name: c.value for name, c in self.controls.items()})
                self.now.run = self.fit(self.now)
            for name, stepper in self.steppers.items():
                setattr(self.now, name, stepper.place(len(self.now.run)))
            self._show()
            for stepper in self.steppers.values():
                stepper.resize(len(self.now.run))

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """Left to itself, ipywidgets would hide an error in a log that nobody reads."""
        self._busy = True
        try:
            yield
            self.error = None
        except (Exception, KeyboardInterrupt) as error:
            self.error = error if isinstance(error, Exception) else RuntimeError("Interrupted.")
            self.screen.caption = f"This cannot be drawn. {self.error}"
        finally:
            self.screen.failed = self.error is not None
            self._busy = False

    def _show(self) -> None:
        with self.picture.drawing() as panels:
            caption = self.draw(panels, self.now)
        with self.screen.hold_sync():
            self.screen.png = self.picture.png(int(np.clip(self.screen.pixels, 300, 3600)))
            self.screen.caption = caption
            self.screen.handles = self._handles_on_screen()

    def _handles_on_screen(self) -> list[dict[str, Any]]:
        if self.handles is None:
            return []
        ax = self.picture.panels[self.handles.panel]
        places = (ax.transData - self.picture.figure.transFigure).transform(self.handles.value)
        box = list(map(float, ax.get_position().extents))
        return [
            {"label": f"{self.handles.label} {i}", "x": x, "y": y, "box": box}
            for i, (x, y) in enumerate(places.tolist())
        ]

    def _drag(self, change: Any) -> None:
        if self.handles is not None and change.new["index"] < len(self.handles.value):
            ax = self.picture.panels[self.handles.panel]
            pixel = self.picture.figure.transFigure.transform((change.new["x"], change.new["y"]))
            self.handles.move(change.new["index"], ax.transData.inverted().transform(pixel))

    def _repr_mimebundle_(self, **_: object) -> tuple[dict, dict]:
        """The widget, and a still picture to stand in for it wherever no kernel runs."""
        png, shape = self.picture._repr_png_()
        bundle = self.widget._repr_mimebundle_() | {"image/png": png, "text/plain": repr(self)}
        return bundle, {"image/png": shape}

    def __repr__(self) -> str:
        return f"<Explorer: {self.screen.caption}>"
