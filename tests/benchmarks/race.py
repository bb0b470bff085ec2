"""Timing one piece of work beside its peers, in turns, once they are seen to agree."""

import ctypes
import gc
import re
import statistics
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SHORTEST_TURN = 0.02  # Seconds. A quicker call is repeated within its turn.
ENOUGH = 0.6  # Seconds for a race, if its fewest rounds take less.


@dataclass
class Peer:
    """Another way to do the work. `target` is the ratio to reach: its time over ours.

    ``agree(ours, theirs)`` is given both results. `memory` asks for the peer's peak too.
    """

    run: Callable
    agree: Callable
    target: float | None = None
    memory: bool = False


@dataclass
class Race:
    """One input of a job. The races of one `series` differ in `size` alone, and give its growth.

    `facts` are further measurements to show, such as errors. With `child`, the work is done by
    another process, and `ours` returns that one's peak memory in bytes, as ``.peak``. With `once`,
    each side runs a single time: the work is long, or is a first run that cannot be repeated.
    A side that takes more than `long` seconds has one turn.
    """

    series: str
    size: int
    unit: str
    ours: Callable
    peers: dict[str, Peer] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    child: bool = False
    once: bool = False
    long: float = 3.0


def job(title, threads=1):
    """Mark a function that is given the `Inputs` and yields races. It runs in a fresh process."""

    def marked(function):
        function.title, function.threads = title, threads
        return function

    return marked


def resident(field, pid="self"):
    """Return a process's memory in bytes: VmRSS now, or VmHWM at its peak."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def with_peak(function):
    """Return the function's result, and by how many bytes the process grew at most meanwhile."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # Memory that was freed earlier must not serve it unseen.
    Path("/proc/self/clear_refs").write_text("5")
    before = resident("VmRSS")
    result = function()
    return result, max(resident("VmHWM") - before, 0)


def measure(race, clock=time.perf_counter):
    """Return a race's row of the record, with each side's median seconds."""
    sides = {"geoclass": race.ours} | {name: peer.run for name, peer in race.peers.items()}
    results, first = {}, {}
    for name, run in sides.items():
        start = clock()
        results[name] = run()
        first[name] = clock() - start
    ours = results.pop("geoclass")
    for name, peer in race.peers.items():
        if not peer.agree(ours, results.pop(name)):
            raise AssertionError(f"{name} disagrees on {race.series}, {race.size} {race.unit}")

    times = first if race.once else _in_turns(sides, first, clock, race.long)
    row = {"series": race.series, "size": race.size, "unit": race.unit}
    row |= {"seconds": times["geoclass"], "facts": race.facts, "peers": {}}
    if race.child:
        row["bytes"] = (ours if race.once else race.ours()).peak
    else:
        row["bytes"] = with_peak(race.ours)[1]
    for name, peer in race.peers.items():
        row["peers"][name] = {"seconds": times[name], "target": peer.target}
        if peer.memory:
            row["peers"][name]["bytes"] = with_peak(peer.run)[1]
    return row


def _in_turns(sides, first, clock, long):
    """Return each side's median. The first call, which may load or compile code, is not in it."""
    times = {name: [] for name in sides}
    start, rounds = clock(), 0
    while rounds < 3 or (rounds < 15 and clock() - start < ENOUGH):
        for name, run in sides.items():
            last = times[name][-1] if times[name] else first[name]
            if not (times[name] and last > long):
                calls = max(1, int(SHORTEST_TURN / max(last, 1e-6)))
                times[name].append(timeit.timeit(run, timer=clock, number=calls) / calls)
        rounds += 1
    return {name: statistics.median(seconds) for name, seconds in times.items()}
