"""Time the library at its usual sizes and at ten times them: python benchmarks/calls.py

book/speed.md gives the method, and includes the tables that this saves. To time only some jobs, and
save nothing, give a part of their names: python benchmarks/calls.py RBM
"""

import gc
import os
import sys
import tracemalloc
from collections.abc import Callable

import numpy as np
from inputs import Call
from jobs import LAYERS, Job
from timing import cores, machine, publish, table

from boltzlab.checks import Array
from boltzlab.progress import progress


def measure(call: Call) -> Array:
    """Seconds of CPU time, the part of them that is not the system's, and the peak megabytes."""
    gc.collect()
    gc.freeze()  # so that no call pays to search what earlier jobs left
    start, n_calls = os.times(), 0
    while sum(os.times()[:2]) - sum(start[:2]) < 0.5:  # this clock ticks every 10 ms
        call()
        n_calls += 1
    own, system = np.subtract(os.times()[:2], start[:2]) / n_calls
    tracemalloc.start()  # in a run of its own, since it slows things down
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([own + system, own, peak / 1e6])


def growth(name: str, what: str, n: int, set_up: Callable[[int], Call]) -> dict[str, str]:
    call = set_up(n)
    call()  # compile and load before any clock starts
    seconds, _, peak = usual = measure(call)
    more_time, more_own_time, more_memory = measure(set_up(10 * n)) / usual
    function, comma, variant = name.partition(",")
    return {
        "Call": f"`{function}`{comma}{variant}",
        "Size": f"{n:,} {what}",
        "Time": f"{1000 * seconds:,.{int(seconds < 0.01)}f} ms",
        "Memory": f"{peak:.1f} MB",
        "Time at 10×": f"× {more_time:.1f}",
        "Own time at 10×": f"× {more_own_time:.1f}",
        "Memory at 10×": f"× {more_memory:.1f}",
    }


def timings(jobs: list[Job], title: str) -> str:
    with cores(1):
        return table([growth(*job) for job in progress(jobs, title)])


if __name__ == "__main__":
    hardware, wanted = machine("numpy", "numba", "scikit-learn"), sys.argv[1:]
    if wanted:
        jobs = [j for layer in LAYERS.values() for j in layer if any(w in j[0] for w in wanted)]
        print(timings(jobs, "Calls") if jobs else f"No job's name holds any of {wanted}.")
    else:
        parts = [f"**{title}**\n\n{timings(jobs, title)}" for title, jobs in LAYERS.items()]
        publish("calls-growth.md", "\n\n".join(parts))
        publish("calls-machine.md", hardware)
