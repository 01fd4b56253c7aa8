"""The package's layers: each imports only from those before it, by plain import statements."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import divtopic

ROOT = Path(divtopic.__file__).parent
LAYERS = ["base", "read", "text", "walk", "engines metrics", "models", "themes", "estimators", "analysis", "diversity"]
LAYERS += ["storage", "summary", "views cluster", "summarizing", "cli"]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}
MODULES = [path for path in sorted(ROOT.rglob("*.py")) if path.parent != ROOT or not path.name.startswith("_")]


def imports(path):
    """`(layer, whether the statement is at the top level)` for each import from the package."""
    tree, package = ast.parse(path.read_text("utf-8")), ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = resolve_name("." * node.level + (node.module or ""), package) if hasattr(node, "level") else ""
            for alias in node.names:
                root, layer, *_ = [*f"{start}.{alias.name}".strip(".").split("."), "base"]
                if root == "divtopic" and layer != "__version__":
                    yield layer, node in tree.body


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_a_module_imports_only_from_earlier_layers(path):
    own = path.relative_to(ROOT).parts[0].removesuffix(".py")
    for layer, at_top in imports(path):
        draws = own in ("summary", "analysis") and layer == "views" and not at_top
        assert layer in RANK, f"Import {layer} from the module that defines it."
        assert RANK[layer] <= RANK[own] or draws, f"{own} imports {layer}"


def test_no_module_finds_another_by_its_name():
    for path in MODULES:
        source = path.read_text("utf-8")
        assert "getattr(divtopic" not in source and 'import_module(f"divtopic' not in source, path


def test_summarizing_loads_no_heavy_library():
    script = "import sys, divtopic; print(divtopic.summarize(['cats purr', 'dogs bark'] * 3, 2), *sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "matplotlib", "pandas", "statsmodels", "distributed"} & set(loaded)
