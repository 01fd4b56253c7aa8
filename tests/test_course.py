"""The exercises' checker: kind to students, and strict with our own solutions."""

import ast
import json
import re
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


def run_exercise(folder, **files):
    """Check a blank exercise in a classroom whose files each hold one function: `file=(name, result)`."""

    def double(x):
        return ...

    (folder / "classroom.py").write_text((COURSE / "classroom.py").read_text())
    (folder / "hints.toml").write_text('double = "Multiply."')
    for file, (name, result) in files.items():
        (folder / f"{file}.py").write_text(f"def {name}(x):\n    return {result}\n")
    runpy.run_path(str(folder / "classroom.py"))["check"](double)(doubles)


def test_a_wrong_solution_stops_the_lesson(tmp_path, capsys):
    run_exercise(tmp_path)
    assert "Solution" not in capsys.readouterr().out
    run_exercise(tmp_path, solutions=("double", "2 * x"))
    assert "return 2 * x" in capsys.readouterr().out
    with pytest.raises(AssertionError, match="expected 4"):
        run_exercise(tmp_path, solutions=("double", "3 * x"))


def test_a_mistake_that_passes_or_crashes_stops_the_lesson(tmp_path):
    run_exercise(tmp_path, mistakes=("double__as_a_cube", "x**3"))
    for result in ("x**2", "x / 0"):
        with pytest.raises(AssertionError, match="lets double__wrongly by"):
            run_exercise(tmp_path, mistakes=("double__wrongly", result))


def sources(kind, pattern="*.ipynb"):
    cells = [cell for path in COURSE.glob(pattern) for cell in json.loads(path.read_bytes())["cells"]]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


def functions(file):
    return [node.name for node in ast.parse((COURSE / file).read_bytes()).body if isinstance(node, ast.FunctionDef)]


def test_every_exercise_is_blank_and_has_a_hint_a_solution_and_a_mistake():
    stubs = [ast.parse(source).body[0] for source in sources("code") if "@check" in source]
    assert {ast.unparse(stub.body[-1]) for stub in stubs} == {"return ..."}
    assert sorted(stub.name for stub in stubs) == sorted(functions("solutions.py")) == sorted(classroom["HINTS"])
    assert {stub.name for stub in stubs} == {name.partition("__")[0] for name in functions("mistakes.py")}


@pytest.mark.parametrize("page", ["index.ipynb", "instructors.ipynb"])
def test_the_guides_list_every_lesson(page):
    linked = re.findall(r"\]\((\d\w+\.ipynb)", "\n".join(sources("markdown", page)))
    assert set(linked) == {path.name for path in COURSE.glob("[0-9]*.ipynb")}


def test_the_launch_command_serves_every_page_that_the_course_links_to():
    (opened,) = re.findall(r"^jupyter lab (.+)$", "\n".join(sources("markdown", "index.ipynb")), re.MULTILINE)
    served = (COURSE.parent.parent / opened).resolve()
    links = re.findall(r"\]\(([\w./]+\.ipynb)", "\n".join(sources("markdown")))
    pages = {(COURSE / link).resolve() for link in links}
    assert any(page.parent.name != "course" for page in pages)
    assert [page for page in pages if not (page.exists() and page.is_relative_to(served))] == []
