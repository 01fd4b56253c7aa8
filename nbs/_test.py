"""Run notebooks as `nbdev_test` does, with a time limit for each. Name some, or all are run."""

import faulthandler
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from nbdev.doclinks import nbglob
from nbdev.test import test_nb

ROOT = Path(__file__).resolve().parent.parent
MOST_SECONDS = 600  # Only a notebook that hangs takes this long, even on a first run that compiles.


def passes(notebook: Path) -> bool:
    """Past the limit, the process shows where it is stuck and ends, which fails the whole run."""
    print(notebook.name, flush=True)
    faulthandler.dump_traceback_later(MOST_SECONDS, exit=True, file=sys.__stderr__)
    try:
        return test_nb(notebook, skip_flags=["notest"], basepath=ROOT)[0]
    finally:
        faulthandler.cancel_dump_traceback_later()


def main(names: list[str]) -> str | None:
    notebooks = sorted(Path(name).resolve() for name in names or nbglob(ROOT / "nbs"))
    with ProcessPoolExecutor(2) as workers:
        results = list(workers.map(passes, notebooks))
    failed = [str(notebook) for notebook, passed in zip(notebooks, results, strict=True) if not passed]
    print(f"notebooks: {sum(results)} passed, {len(failed)} failed")
    return "\n".join(failed) or None


if __name__ == "__main__":
    import _test  # A notebook replaces `__main__` in its worker, which must still find `passes` for the next one.

    sys.exit(_test.main(sys.argv[1:]))
