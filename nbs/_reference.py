"""Write the reference from the code: its signatures, its docstrings, and the comment beside each parameter."""

import ast
import inspect
import json
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from fastcore.docments import docments
from IPython.display import Markdown

import divtopic

WIDTH = 88  # A longer call gets a line for each few parameters.
# These mean the same wherever they stand, so they need no comment of their own.
COMMON = {
    "X": "Word counts, with a row for each document: a matrix or a `Corpus`.",
    "y": "Ignored. It is there for scikit-learn's pipelines.",
    "ax": "The matplotlib axes to draw on. The default is a new figure.",
    "summary": "A `Summary`.",
    "data": "Texts, a table, the path of a file or folder, or a `Corpus`.",
    "reading": "As for `read_corpus`.",
    "n_jobs": "Threads. The default is every core that the process may use.",
    "random_state": "The seed.",
}
PAGES = "summary", "editing", "questions", "documents", "models", "diversity", "plots", "metrics"
described: dict[str, str] = {}  # Every name so far that has an entry or a row, and its first sentence if it is called.
unexplained: list[str] = []


def parameters(function: Callable) -> list[inspect.Parameter]:
    every = inspect.signature(function).parameters.values()
    return [each.replace(annotation=each.empty) for each in every if each.name != "self"]


def call(name: str, function: Callable) -> str:
    """A call with its defaults."""
    line = f"{name}{inspect.Signature(parameters(function))}"
    return "```python\n" + "\n".join(textwrap.wrap(line, WIDTH, subsequent_indent="    ")) + "\n```"


def explained(name: str, note: str | None) -> str:
    if not note:
        unexplained.append(name)
    return " ".join((note or "").split())


def table(kind: str, owner: str, notes: dict[str, str | None]) -> str:
    """Names with their meanings. Each name is an anchor."""
    described.update({f"{owner}.{name}": "" for name in notes})
    rows = [
        f"| [`{name}`]{{#{owner}.{name.lstrip('*')}}} | {explained(f'{owner}: {name}', note)} |"
        for name, note in notes.items()
    ]
    return "\n".join([f"| {kind} | Meaning |", "|--|------|", *rows]) if rows else ""


def parameter_notes(function: Callable) -> dict[str, str | None]:
    comments = COMMON | {name: note for name, note in docments(function, args_kwargs=True).items() if note}
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    notes = {stars.get(each.kind, "") + each.name: comments.get(each.name) for each in parameters(function)}
    return {name: note and linked(note) for name, note in notes.items()}


def linked(note: str) -> str:
    """A note that sends the reader to other options, with a link to them."""
    return re.sub(r"`(read_corpus|Corpus\.from_texts|Settings)`", r"[`\1`](documents.ipynb#\1)", note)


def field_notes(cls: type) -> dict[str, str | None]:
    """The annotated names in the body of a class, with the comment beside each."""
    source = textwrap.dedent(inspect.getsource(cls))
    lines, notes = source.splitlines(), {}
    for node in ast.parse(source).body[0].body:
        if isinstance(node, ast.AnnAssign) and not (name := node.target.id).startswith("_"):
            notes[name] = lines[node.end_lineno - 1].encode()[node.end_col_offset :].decode().strip(" #")
    return notes


def members(cls: type, wanted: Callable[[str], bool]) -> list[str]:
    """A list of the methods that we wrote, a table of the attributes, and each method's entry. Inherited ones count."""
    owner, attributes, methods = cls.__name__, {}, {}
    for base in (base for base in reversed(cls.__mro__) if base.__module__.startswith("divtopic")):
        attributes |= field_notes(base)
        for name, value in vars(base).items():
            if isinstance(value, property | cached_property):
                attributes[name] = value.__doc__
            elif inspect.isroutine(value) and getattr(cls, name).__module__.startswith("divtopic"):
                methods[name] = getattr(cls, name)
    given = parameter_notes(cls.__init__) if is_made_by_users(cls) else {}
    public = {name for name in [*attributes, *methods] if name[0] != "_" and name not in given and wanted(name)}
    links = ", ".join(f"[`{name}`](#{owner}.{name})" for name in methods if name in public)
    return [
        f"Methods: {links}." * bool(links),
        table("Attribute", owner, {name: note for name, note in attributes.items() if name in public}),
        *(function_entry(f"{owner}.{name}", each) for name, each in methods.items() if name in public),
    ]


def is_made_by_users(cls: type) -> bool:
    """Estimators are called. Other classes are returned to you."""
    return hasattr(cls, "fit")


def heading(name: str, thing: object, level: int) -> str:
    notebook = thing.__module__.removeprefix("divtopic.").replace(".", "/")
    text = inspect.getdoc(thing) if explained(name, inspect.getdoc(thing)) else ""
    described[name] = re.split(r"(?<=\.) (?=[A-Z`])", " ".join(text.split()))[0]
    return f"{'#' * level} {name} {{#{name} .api}}\n\n{text}" + f" [Source](../{notebook}.ipynb)" * (level == 3)


def function_entry(name: str, function: Callable, level: int = 4) -> str:
    shown = call(f"divtopic.{name}" if level == 3 else name, function)
    return "\n\n".join([heading(name, function, level), shown, table("Parameter", name, parameter_notes(function))])


def entry(thing: Callable, module: str = "", internal: Sequence[str] = ()) -> str:
    name = f"{module}.{thing.__name__}".lstrip(".")
    if not inspect.isclass(thing):
        return function_entry(name, thing, 3)
    parts = [heading(name, thing, 3)]
    if is_made_by_users(thing):
        parts += [call(f"divtopic.{name}", thing.__init__), table("Parameter", name, parameter_notes(thing.__init__))]
    return "\n\n".join(parts + members(thing, lambda member: member not in internal))


def show(*things: Callable, internal: str = "") -> Markdown:
    """The entries of some functions and classes, without the `internal` members, which only divtopic itself calls."""
    return Markdown("\n\n".join(entry(thing, internal=internal.split()) for thing in things))


def show_heading(cls: type) -> Markdown:
    """What a class is, for one whose members are shown in parts."""
    return Markdown(heading(cls.__name__, cls, 3))


def show_part(cls: type, title: str) -> Markdown:
    """The members of a long class that stand under one of the comments that divide its source."""
    _, *pieces = re.split(r"\n\n    # (.*)\n\n", inspect.getsource(cls))
    names = re.findall(r"^    def (\w+)", pieces[pieces.index(title) + 1], re.MULTILINE)
    return Markdown("\n\n".join([f"## {title}", *members(cls, names.__contains__)]))


def show_options(cls: type, made_by_users: bool = False) -> Markdown:
    """A dataclass whose fields are options, with their defaults."""
    name, defaults = cls.__name__, {each.name: each.default for each in parameters(cls)}
    notes = {key: note and f"{note} Default: `{defaults[key]!r}`." for key, note in field_notes(cls).items()}
    where = f"```python\nfrom {cls.__module__} import {name}\n```" * made_by_users
    return Markdown("\n\n".join([heading(name, cls, 3), where, table("Option", name, notes)]))


def is_ours(thing: object) -> bool:
    """Whether it is a function or class of this package, and not a constant or the name of a type."""
    return (inspect.isfunction(thing) or inspect.isclass(thing)) and thing.__module__.startswith("divtopic")


def show_module(name: str) -> Markdown:
    module = getattr(divtopic, name)
    described[name] = ""
    things = [thing for each in module.__all__ if is_ours(thing := getattr(module, each))]
    return Markdown("\n\n".join(entry(thing, name) for thing in things))


def contents_of(page: str) -> str:
    """Run a page of the reference, and list its functions, classes and methods."""
    first, *cells = json.loads((Path(__file__).parent / f"reference/{page}.ipynb").read_bytes())["cells"]
    earlier = set(described)
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), {})
    names = [name for name, sentence in described.items() if sentence and name not in earlier]
    rows = [f"| [`{name}`]({page}.ipynb#{name}) | {described[name]} |" for name in names]
    return "\n".join([f"#{first['source'][0]}", "| Name | What it is for |", "|--|-----|", *rows])


def contents() -> Markdown:
    """The list of all that the reference holds. It fails if a public name is missing, or has no explanation."""
    described.clear()
    lists = [contents_of(page) for page in PAGES]
    of_summary = {f"Summary.{name}" for name in dir(divtopic.Summary) if name[0] != "_"} - {"Summary.earlier"}
    missing = {*divtopic.__all__, *of_summary} - set(described)
    assert not missing, f"Add these to the reference: {missing}"
    assert not unexplained, "Give each a docstring, or a comment beside it:\n" + "\n".join(unexplained)
    return Markdown("\n\n".join(lists))
