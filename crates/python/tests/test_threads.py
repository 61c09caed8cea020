"""Threads, signals and forks."""

import os
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ACCUMULATE, ADD, COUNT, load

import gyre


def test_threads_share_a_program_a_function_and_an_array() -> None:
    program, accumulate = gyre.compile(ADD), load(ACCUMULATE)
    shared = program.function(device="cpu")
    ones, total = np.ones(64, np.int32), gyre.Array(np.zeros(64, np.int32), device="cpu")

    def work(rows: int) -> None:
        own, x = program.function(device="cpu"), np.full((rows, 8), rows, np.float32)
        for _ in range(25):
            assert_array_equal(own(shared(x, x), x), 3 * x)
            accumulate(ones, total)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [1, 2, 3, 4]))
    assert_array_equal(total, 100 * ones)


class Announcer(StringIO):
    """A stdout that tells when a program is running."""

    def __init__(self) -> None:
        super().__init__()
        self.has_begun = threading.Event()

    def write(self, text: str) -> int:
        self.has_begun.set()
        return len(text)


@pytest.mark.parametrize("check", [False, True])
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_call(check: bool) -> None:
    count, stdout = gyre.compile(COUNT).function(check=check), Announcer()

    def interrupt() -> None:
        stdout.has_begun.wait()
        signal.raise_signal(signal.SIGINT)

    # A shell's background jobs start with the signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with redirect_stdout(stdout), pytest.raises(KeyboardInterrupt):
        count(2**62)
    signal.signal(signal.SIGINT, previous)
    assert count(5) == 5


def test_a_forked_process_is_refused_and_does_not_hang() -> None:
    add, x = load(ADD), np.ones((1, 1), np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
    if child == 0:
        try:
            add(x, x)
        except gyre.Error as error:
            os._exit(0 if "forked" in error.message else 2)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
