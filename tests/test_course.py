"""The exercises' checker: kind to students, and strict with our own solutions."""

import ast
import json
import runpy
from pathlib import Path

import pytest

COURSE = Path(__file__).parent.parent / "nbs" / "course"
classroom = runpy.run_path(str(COURSE / "classroom.py"))


def doubles(answer):
    classroom["expect"](answer(2), 4, "Two")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda x: ..., "Your turn"),
        (lambda x: None, "`return` missing"),
        (lambda x: 5, "Not yet. Two: expected 4, and got 5."),
        (lambda x: float("nan"), "Not yet"),
        (lambda x: [4, 4], "expected shape"),
        (lambda x: x / 0, "ZeroDivisionError"),
        (lambda x: 2 * x, "Correct."),
    ],
)
def test_any_answer_gets_a_message(answer, message):
    assert message in classroom["verdict"](answer, doubles)


def test_a_wrong_solution_stops_the_lesson(tmp_path, capsys):
    def double(x):
        return ...

    def run_with(solution):
        (tmp_path / "classroom.py").write_text((COURSE / "classroom.py").read_text())
        (tmp_path / "hints.toml").write_text('double = "Multiply."')
        if solution:
            (tmp_path / "solutions.py").write_text(f"def double(x):\n    return {solution}\n")
        runpy.run_path(str(tmp_path / "classroom.py"))["check"](double)(doubles)
        return capsys.readouterr().out

    assert "Solution" not in run_with(None)
    assert "return 2 * x" in run_with("2 * x")
    with pytest.raises(AssertionError, match="expected 4"):
        run_with("3 * x")


def test_every_exercise_is_blank_and_has_a_solution():
    cells = [cell for path in COURSE.glob("*.ipynb") for cell in json.loads(path.read_bytes())["cells"]]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    stubs = [ast.parse(source).body[0] for source in sources if "@check" in source]
    assert {ast.unparse(stub.body[-1]) for stub in stubs} == {"return ..."}
    solutions = ast.parse((COURSE / "solutions.py").read_bytes()).body
    assert sorted(stub.name for stub in stubs) == sorted(n.name for n in solutions if isinstance(n, ast.FunctionDef))
