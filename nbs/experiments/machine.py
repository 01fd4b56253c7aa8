"""This machine's limits, and each kernel against them. As a program, it prints the same for a file of counts."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
from racing import timed

from divtopic.base.runtime import Threads, kernel
from divtopic.base.shards import Shards
from divtopic.engines import em, gibbs
from divtopic.engines.em import EStep, even_mixes, word_major
from divtopic.engines.gibbs import Gibbs
from divtopic.engines.inference import fold_in
from divtopic.engines.simd import LANES, load, padded_empty, padded_zeros, repeat, total
from divtopic.engines.sparse import as_cells, multiply

FOLD_IN_STEPS = 10


@kernel
def _multiply_and_add(numbers: np.ndarray, n_rounds: int) -> float:
    """Six chains that do not wait for each other: as many as AVX2 has registers for."""
    x, a, b, c = load(numbers, 0, 0), load(numbers, 1, 0), load(numbers, 2, 0), load(numbers, 3, 0)
    d, e, f = load(numbers, 4, 0), load(numbers, 5, 0), load(numbers, 6, 0)
    for _ in range(n_rounds):
        a, b, c, d, e, f = a * x + x, b * x + x, c * x + x, d * x + x, e * x + x, f * x + x
    return total(a + b + c + d + e + f)


@kernel
def _read_all(table: np.ndarray, n_times: int) -> float:
    a = b = repeat(0)
    for _ in range(n_times):
        for row in range(0, len(table) - 1, 2):
            a, b = a + load(table, row, 0), b + load(table, row + 1, 0)
    return total(a + b)


def _seconds(job: Callable[..., Any], *arguments: Any) -> float:
    """The least of a few runs, the first of which may compile."""
    return min(timed(job, *arguments)[1] for _ in range(5))


def flops() -> float:
    """Floating-point operations a second on one core: the better of a loop in registers and a dense product."""
    square, n_rounds = np.ones((768, 768), np.float32), 1_000_000
    in_registers = 12 * LANES * n_rounds / _seconds(_multiply_and_add, padded_zeros(7, LANES), n_rounds)
    with Threads(1):
        return max(in_registers, 2 * len(square) ** 3 / _seconds(np.matmul, square, square))


def bandwidth(n_bytes: int) -> float:
    """Bytes a second that one core reads, in order, from a table of this size."""
    table, n_times = padded_zeros(n_bytes // (4 * LANES) + 2, LANES), 1 + 200_000_000 // n_bytes
    return table.nbytes * n_times / _seconds(_read_all, table, n_times)


def _kernels(counts: sp.csr_matrix, k: int, threads: Threads) -> Iterator[tuple[str, float, int, int, int]]:
    """Each kernel's name and seconds an item, its operations and table bytes an item, and the size of its tables."""
    topic_word = np.random.default_rng(0).random((k, counts.shape[1]))
    mixes, topics, cells = even_mixes(counts.shape[0], k), word_major(topic_word), as_cells(counts)
    width, out, e_step = topics.shape[1], padded_empty(*mixes.shape), EStep(counts)
    seconds = _seconds(multiply, cells, topics, out, 0, len(out))
    yield "sparse product", seconds / counts.nnz, 2 * width, 4 * width, topics.nbytes
    seconds = _seconds(e_step, mixes, topics, threads)
    yield "E-step", seconds / counts.nnz, 6 * width, 8 * width, topics.nbytes
    seconds = _seconds(fold_in, counts, topic_word, threads, 0.1, FOLD_IN_STEPS, 0) / FOLD_IN_STEPS
    yield "fold-in step", seconds / counts.nnz, 4 * width, 4 * width, 4 * width * counts.nnz // counts.shape[0]
    seconds = _seconds(Gibbs(Shards.of(counts, threads), k, 0.1).step)
    yield "Gibbs sweep", seconds / counts.sum(), 8 * width, 4 * width, topics.nbytes // 2


def against_limits(counts: sp.csr_matrix, ks: list[int]) -> list[dict[str, Any]]:
    """Nanoseconds a cell or token on one thread, and the least that arithmetic and memory would allow."""
    speed, rows = flops(), []
    with Threads(1) as threads:
        for k in ks:
            for name, seconds, operations, n_bytes, table in _kernels(counts, k, threads):
                times = {"measured": seconds, "arithmetic": operations / speed, "memory": n_bytes / bandwidth(table)}
                rows.append({"kernel": name, "K": k} | {key: 1e9 * value for key, value in times.items()})
    return rows


def fused_multiply_adds() -> list[dict[str, Any]]:
    """How many such instructions of each width are in two kernels, which this process must have compiled itself."""
    rows = []
    for name, compiled in ("E-step", em.expect), ("Gibbs sweep", gibbs.sweep):
        code = compiled.inspect_asm(compiled.signatures[0])
        kinds = {"512 bits": r"ps\s.*%zmm", "256 bits": r"ps\s.*%ymm", "one number": r"ss\s"}
        rows.append(
            {"kernel": name} | {kind: len(re.findall(rf"vfmadd\d+{rest}", code)) for kind, rest in kinds.items()}
        )
    return rows


if __name__ == "__main__":
    print(json.dumps([against_limits(sp.load_npz(sys.argv[1]), [int(sys.argv[2])]), fused_multiply_adds()]))
