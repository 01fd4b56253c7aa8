"""Build the site in _docs from the notebooks' stored outputs. Name notebooks to render only those.

Each notebook becomes Markdown in _proc, for Quarto to render. Given the notebooks themselves, nbdev would import every
module again, and Quarto would have each page with an HTML output load scripts from the network.
"""

import base64
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import yaml
from bs4 import BeautifulSoup
from execnb.shell import CaptureShell

from divtopic import __version__

NBS = Path(__file__).resolve().parent
PAGES, SITE, QUARTO_ENV = NBS.parent / "_proc", NBS.parent / "_docs", NBS.parent / ".quarto-env"
NO_QUARTO = "The site needs Quarto. Put quarto on the PATH, or micromamba, which will install it from conda-forge."
WIDGET = "(Run this notebook in JupyterLab to use the widget.)"
CODE_SPAN = r"(```.*?```|`[^`]*`)"


def quarto() -> list[str]:
    """The command that runs Quarto."""
    if shutil.which("quarto"):
        return ["quarto"]
    if not shutil.which("micromamba"):
        sys.exit(NO_QUARTO)
    if not (QUARTO_ENV / "bin/quarto").exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(QUARTO_ENV)]
        subprocess.run([*create, "--override-channels", "--channel", "conda-forge", "quarto>=1.6,<2"], check=True)
    return ["micromamba", "run", "--prefix", str(QUARTO_ENV), "quarto"]


def fenced(text: str, kind: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text.rstrip()}\n{fence}"


def side_by_side(equation: re.Match) -> str:
    """Formulas that share a line, each as an equation of its own, so that a narrow screen can put one under another."""
    formulas = [formula.strip() for formula in equation[1].split(r"\qquad")]
    pairs = ("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end")
    whole = all(formula.count(opening) == formula.count(closing) for formula in formulas for opening, closing in pairs)
    shown = filter(None, formulas) if whole else [equation[1].strip()]
    return "[" + " ".join(f"$${formula}$$" for formula in shown) + "]{.equations}"


def prose(text: str) -> str:
    """Markdown with its links pointed at pages, and its equation numbers in a form that MathML keeps."""
    parts = re.split(CODE_SPAN, text, flags=re.DOTALL)
    for index in range(0, len(parts), 2):
        part = re.sub(r"(\]\([\w./-]+)\.ipynb", r"\1.md", parts[index])
        part = re.sub(r"\$\$(.*?)\$\$", side_by_side, part, flags=re.DOTALL)
        parts[index] = re.sub(r"\\tag\{(.*?)\}", r"\\qquad\\text{(\1)}", part)
    return "".join(parts)


def output_as_markdown(output: dict, picture: Path) -> str:
    """One output of a cell. If it is a picture, it is written to that file."""
    data = output.get("data") or {"text/plain": output.get("text", "")}
    if data == {"text/plain": ""}:  # What a progress bar leaves.
        return ""
    if "application/vnd.jupyter.widget-view+json" in data or data.get("text/plain") == WIDGET:
        return f"::: {{.widget}}\n{WIDGET[1:-1]}\n:::"
    if "image/png" in data:
        picture.write_bytes(base64.b64decode(data["image/png"]))
        return f'![]({picture.name}){{.plot fig-alt="A plot, described in the text beside it"}}'
    if "text/markdown" in data:
        return prose(data["text/markdown"])
    if "text/html" in data:
        return fenced(f'<div class="output">{data["text/html"]}</div>', "{=html}")
    return fenced(re.sub(r"\x1b\[[0-9;]*m", "", data.get("text/plain", "")), "{.output}")


def code_as_markdown(cell: dict, stem: Path) -> list[str]:
    """A code cell under nbdev's directives, except that `export` folds the source away where nbdev drops it."""
    directives = re.findall(r"^#\| ?(.*?)\s*$", cell["source"], re.MULTILINE)
    source = re.sub(r"^#\|.*\n?", "", cell["source"], flags=re.MULTILINE).strip()
    if "hide" in directives or not source:
        return []
    code = fenced(source, "python")
    if "export" in directives:
        label = "Code" if re.search(r"^(def|class) ", source, re.MULTILINE) else "Imports and setup"
        code = f"<details><summary>{label}</summary>\n\n{code}\n\n</details>"
    outputs = [output_as_markdown(each, Path(f"{stem}-{n}.png")) for n, each in enumerate(cell["outputs"])]
    return outputs if "echo: false" in directives else [code, *outputs]


def write_page(notebook: Path) -> None:
    first, *cells = nbformat.read(notebook, 4).cells
    heading = re.match(r"# (.*)\s+((?:>.*\n?)*)", first.source + "\n")
    if not heading:
        sys.exit(f"{notebook} must begin with a cell of the form '# Title' and '> summary'.")
    front = {"title": heading[1], "subtitle": prose(" ".join(re.findall(r"> ?(.*)", heading[2])))}
    parts = [f"---\n{yaml.safe_dump(front)}---", prose(first.source[heading.end() :])]
    for index, cell in enumerate(cells):
        stem = notebook.with_name(f"{notebook.stem}-{index}")
        parts += code_as_markdown(cell, stem) if cell.cell_type == "code" else [prose(cell.source)]
    notebook.with_suffix(".md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    notebook.unlink()


def expanded(entries: list, listed: set[str]) -> list:
    """Sidebar entries, with each pattern replaced by the pages that match it and have not come earlier."""
    result = []
    for entry in entries:
        if isinstance(entry, dict):
            result.append(entry | {"contents": expanded(entry["contents"], listed)})
        else:
            pages = [page.relative_to(PAGES).as_posix() for page in sorted(PAGES.glob(f"{entry}.md"))]
            result += [page for page in pages if page not in listed]
            listed.update(pages)
    return result


def index_the_reference() -> None:
    """Give each name in the reference a search entry of its own. Quarto makes one for each main section."""
    index = SITE / "search.json"
    entries = [entry for entry in json.loads(index.read_bytes()) if not entry["href"].startswith("reference/")]
    for path in sorted(SITE.glob("reference/*.html")):
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        places = [(section["id"], section.p) for section in page.select("section.api")]
        places += [(span["id"], span.find_next("td")) for span in page.select("td > span[id]")]
        for name, meaning in places:
            link, words = f"reference/{path.name}#{name}", " ".join(meaning.text.split()).removesuffix(" Source")
            entries.append({"objectID": link, "href": link, "title": name, "section": name, "text": f"{name}: {words}"})
    index.write_text(json.dumps(entries), encoding="utf-8")


def main(only: list[str]) -> None:
    command = quarto()
    for folder in (PAGES,) if only else (PAGES, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(NBS, PAGES, ignore=shutil.ignore_patterns(".*", "__pycache__", "_*.py"))
    for notebook in NBS.glob("reference/*.ipynb"):  # Only the reference is run, so that it cannot fall behind the code.
        CaptureShell().execute(notebook, PAGES / "reference" / notebook.name, exc_stop=True)
    for notebook in list(PAGES.rglob("*.ipynb")):
        write_page(notebook)
    settings = yaml.safe_load((NBS / "sidebar.yml").read_bytes())
    settings["website"]["sidebar"]["contents"] = expanded(settings["website"]["sidebar"]["contents"], set())
    settings["website"]["navbar"] = {"title": f"divtopic {__version__}"}
    (PAGES / "sidebar.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    for target in [PAGES / Path(name).resolve().relative_to(NBS).with_suffix(".md") for name in only] or [PAGES]:
        subprocess.run([*command, "render", target, "--fail-if-warnings"], check=True)
    shutil.copytree(PAGES / "_docs", SITE, dirs_exist_ok=True)
    index_the_reference()
    print("To read it, with search: python -m http.server -b localhost -d _docs")


if __name__ == "__main__":
    main(sys.argv[1:])
