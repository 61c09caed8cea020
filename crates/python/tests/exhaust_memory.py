"""Fills the address space with arrays on the CPU's driver, and then with their copies."""

import resource
from pathlib import Path

import numpy as np

import gyre

data = np.full(100 << 20, 7, np.int8)
first = gyre.Array(data, device="cpu")
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
limit = used + 6 * data.nbytes + data.nbytes // 2
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))

for make in [lambda: gyre.Array(data, device="cpu"), first.numpy]:
    kept = []
    try:
        while True:
            kept.append(make())
    except gyre.Error as error:
        print(error.message)
print(kept[0][-1])
