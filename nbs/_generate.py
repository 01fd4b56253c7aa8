"""Write the module and the README from the notebooks. With --check, only say whether they are up to date."""

import base64
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parent.parent
HAND_WRITTEN = ["settings.ini", "divtopic/__init__.py", "divtopic/py.typed"]


def module() -> dict[Path, bytes]:
    """A fresh export, made in an empty folder because nbdev leaves the modules of deleted notebooks behind."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "nbs", folder / "nbs", ignore=shutil.ignore_patterns(".*", "__pycache__"))
        (folder / "divtopic").mkdir()
        for file in HAND_WRITTEN:
            shutil.copy(ROOT / file, folder / file)
        subprocess.run(["nbdev_export"], cwd=folder, check=True)
        return {file.relative_to(folder): file.read_bytes() for file in folder.glob("divtopic/**/*.py")}


def from_the_root(markdown: str) -> str:
    """Links to notebooks, as the README must write them."""
    return re.sub(r"\]\((?=[\w/]+\.ipynb)", "](nbs/", markdown)


def readme() -> dict[Path, bytes]:
    """nbs/index.ipynb as Markdown, and its pictures. nbdev's own command would make the tests need Quarto."""
    files, parts = {}, ["<!-- Generated from nbs/index.ipynb by `make export`. -->"]
    for cell in nbformat.read(ROOT / "nbs/index.ipynb", 4).cells:
        if cell.cell_type == "markdown":
            parts.append(from_the_root(cell.source))
        elif cell.cell_type == "code" and "#| echo: false" in cell.source:
            parts += [from_the_root(output["data"]["text/markdown"]) for output in cell.outputs]
        elif cell.cell_type == "code" and "#| hide" not in cell.source:
            parts.append(f"```python\n{cell.source}\n```")
            for output in filter(lambda output: output.get("data") != {}, cell.outputs):  # Not a wiped progress bar.
                if picture := output.get("data", {}).get("image/png"):
                    file = Path(f"nbs/images/readme-{len(files) + 1}.png")
                    files[file] = base64.b64decode(picture)
                    parts.append(f"![The plot that the code above draws]({file.as_posix()})")
                else:
                    parts.append(f"```text\n{(output.get('text') or output['data']['text/plain']).rstrip()}\n```")
    return files | {Path("README.md"): ("\n\n".join(parts) + "\n").encode()}


def main(check: bool) -> str | None:
    wanted = {ROOT / file: content for file, content in (module() | readme()).items()}
    stale = [file for file, content in wanted.items() if not file.exists() or file.read_bytes() != content]
    orphans = [file for file in ROOT.glob("divtopic/**/*.py") if file not in wanted]
    if check and (stale or orphans):
        names = ", ".join(str(file.relative_to(ROOT)) for file in stale + orphans)
        return f"These do not match the notebooks: {names}. Run `make export`."
    for file in stale:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(wanted[file])
    for file in orphans:
        file.unlink()
    return None


if __name__ == "__main__":
    sys.exit(main("--check" in sys.argv))
