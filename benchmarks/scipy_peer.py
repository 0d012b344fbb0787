"""Times SciPy on one of the sparse benchmarks, and prints the best time in seconds and a checksum.

Usage: scipy_peer.py WORKLOAD MATRIX RUNS
"""

import sys
import time
from collections.abc import Callable
from typing import Protocol

import numpy as np
import scipy.io
from scipy.sparse import coo_array, csr_array

PANEL_WIDTH = 32


class Result(Protocol):
    """A dense or a sparse array."""

    def sum(self) -> object:
        """The sum of the elements."""


def read(path: str) -> "csr_array[np.float64, tuple[int, int]]":
    """The matrix in a Matrix Market file, in compressed sparse rows."""
    entries = scipy.io.mmread(path, spmatrix=False)
    assert isinstance(entries, coo_array)
    return entries.tocsr()


def workload(name: str, path: str) -> Callable[[], Result]:
    """What is timed. Dense operands are all ones, as they are for Terrace."""
    a, b = read(path), read(path)
    vector, panel = np.ones(a.shape[1]), np.ones((a.shape[1], PANEL_WIDTH))
    workloads: dict[str, Callable[[], Result]] = {
        "read": lambda: read(path),
        "spmv": lambda: a @ vector,
        "spmm": lambda: a @ panel,
        "add": lambda: a + b,
        "spgemm": lambda: a @ b,
    }
    return workloads[name]


def main() -> None:
    """Runs the workload that the arguments name."""
    name, path, runs = sys.argv[1:]
    work = workload(name, path)
    times = []
    for _ in range(int(runs)):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        checksum = result.sum()
        del result
    print(min(times), checksum)


if __name__ == "__main__":
    main()
