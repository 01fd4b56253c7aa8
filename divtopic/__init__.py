"""The few main themes of a pile of documents, and the documents that span several."""

__version__ = "0.3.0"

from importlib import import_module
from typing import Any

# Names load on first use, so that `divtopic --help` does not wait for numba and scikit-learn.
_HOMES = {
    "InputError": "base.errors",
    "Corpus": "text.corpus",
    "read_corpus": "text.reading",
    "PLSA": "estimators",
    "DivPLSA": "estimators",
    "LDA": "estimators",
    "DivLDA": "estimators",
    "HiTR": "diversity.hitr",
    "Summary": "summary",
    "summarize": "summarizing",
    "load": "summarizing",
    "spread": "cluster.corpus",
}
_MODULES = {"datasets": "text.datasets", "metrics": "metrics", "plots": "views.plots"}
__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in _MODULES:
        return import_module(f"{__name__}.{_MODULES[name]}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
