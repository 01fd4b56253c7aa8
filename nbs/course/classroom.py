"""What the lessons share: exercises that check themselves, a blank figure, and a way to find a theme."""

import inspect
import runpy
import tomllib
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display

SOLUTIONS = Path(__file__).with_name("solutions.py")
MISTAKES = Path(__file__).with_name("mistakes.py")
HINTS = tomllib.loads(Path(__file__).with_name("hints.toml").read_text(encoding="utf-8"))
BLUE, ORANGE, GREY = "#0072b2", "#e69f00", "#999999"

Answer = Callable[..., Any]
Test = Callable[[Answer], str | None]  # It raises if the answer is wrong, and may return a remark if it is right.


def sheet(columns: int = 1, height: float = 2.8, **options: Any) -> Any:
    """The axes of a new figure, as wide as a page."""
    figure, axes = plt.subplots(1, columns, figsize=(8.5, height), dpi=84, layout="constrained", **options)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return axes


def theme_of(summary: Any, word: str) -> int:
    """The theme that uses a word most. A theme's number changes with the seed, so a lesson never writes one down."""
    return int(summary.topic_word[:, summary.encoder.columns(word)].sum(axis=1).argmax())


def expect(got: Any, wanted: Any, case: str, within: float = 1e-6) -> None:
    """Raise unless `got` is `wanted`, up to rounding. `case` describes the input."""
    got, wanted = np.asarray(got), np.asarray(wanted)
    assert got.shape == wanted.shape, f"{case}: expected shape {wanted.shape}, and got {got.shape}."
    if wanted.dtype.kind == "U":
        assert np.array_equal(got, wanted), f"{case}: expected {wanted.tolist()}, and got {got.tolist()}."
    else:
        shown = [np.array2string(each, precision=3, threshold=12) for each in (wanted, got)]
        assert np.allclose(got, wanted, atol=within), f"{case}: expected {shown[0]}, and got {shown[1]}."


class _Blank(Exception):
    """The answer still returns the dots that it came with."""


def verdict(answer: Answer, test: Test) -> str:
    """What to tell a student about their answer. It never raises, so the rest of a lesson still runs."""

    def attempt(*arguments: Any) -> Any:
        result = answer(*arguments)
        if result is ...:
            raise _Blank
        assert result is not None, "Your function returned nothing. Is a `return` missing?"
        return result

    try:
        return f"Correct. {test(attempt) or ''}".strip()
    except _Blank:
        return "Your turn: put your code in place of the dots, and run this cell again."
    except AssertionError as error:
        return f"Not yet. {error}"
    except Exception as error:
        return f"Not yet. That raised {type(error).__name__}: {error}"


@cache
def _answers(file: Path) -> dict[str, Answer]:
    return runpy.run_path(str(file)) if file.exists() else {}  # An instructor may keep a file back.


def _refuse_mistakes(exercise: str, test: Test) -> None:
    for name, mistake in _answers(MISTAKES).items():
        if name.startswith(f"{exercise}__"):
            with np.errstate(all="ignore"):
                message = verdict(mistake, test)
            assert message.startswith("Not yet") and "expected" in message, f"The test lets {name} by: {message}"


def check(answer: Answer) -> Callable[[Test], None]:
    """Decorate a test to run it on `answer` at once. It must also pass our solution, and refuse our mistakes."""

    def run(test: Test) -> None:
        message, hint = verdict(answer, test), HINTS[answer.__name__]
        html = f"<p><b>{escape(message)}</b></p><details><summary>Hint</summary><p>{escape(hint)}</p></details>"
        _refuse_mistakes(answer.__name__, test)
        if solution := _answers(SOLUTIONS).get(answer.__name__):
            remark, source = test(solution) or "", inspect.getsource(solution)
            html += f"<details><summary>Solution</summary><pre>{escape(source)}</pre><p>{escape(remark)}</p></details>"
        display({"text/plain": message, "text/html": f'<div class="exercise">{html}</div>'}, raw=True)

    return run
