"""The benchmark's own arithmetic, on a clock that the test moves, and the page drawn from it."""

import ast
import json
import re
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
race = SimpleNamespace(**runpy.run_path(str(ROOT / "tests/benchmarks/race.py")))
tables = SimpleNamespace(**runpy.run_path(str(ROOT / "book/_tools/speed_tables.py")))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")


class Clock:
    def __init__(self):
        self.now, self.calls = 0.0, []

    def __call__(self):
        return self.now

    def side(self, name, seconds, result=0):
        def run():
            self.now += seconds * (1 if name in self.calls else 50)  # The first call compiles.
            self.calls.append(name)
            return result

        return run


@on_linux
def test_the_sides_take_turns_and_the_first_call_does_not_count():
    clock = Clock()
    peer = race.Peer(clock.side("b", 1.5), np.equal, target=2)
    row = race.measure(race.Race("s", 1, "points", clock.side("a", 0.5), {"b": peer}), clock)
    assert "".join(clock.calls).startswith("abababab")
    assert (row["seconds"], row["peers"]) == (0.5, {"b": {"seconds": 1.5, "target": 2}})


def test_a_peer_that_disagrees_stops_the_benchmark():
    clock = Clock()
    peers = {"b": race.Peer(clock.side("b", 1, result=1), np.equal)}
    with pytest.raises(AssertionError, match="b disagrees on s, 1 points"):
        race.measure(race.Race("s", 1, "points", clock.side("a", 1), peers), clock)


@on_linux
def test_the_peak_is_that_of_an_array_that_is_gone():
    total, peak = race.with_peak(lambda: np.ones(5_000_000).sum())
    assert total == 5e6 and peak == pytest.approx(40e6, rel=0.15)


def test_the_tables_show_ratios_growth_and_misses():
    def row(n, ratio):
        peers = {"B": {"seconds": ratio * n**2 / 1e6, "target": 2}}
        costs = {"seconds": n**2 / 1e6, "bytes": 1e4 * n}
        return {"series": "s", "size": n, "unit": "points", "facts": {}, "peers": peers} | costs

    job = {"title": "Work", "rows": [row(100, 1.999), row(2000, 25)]}
    assert tables.job_table(job).replace("\N{NO-BREAK SPACE}", " ").splitlines()[2:] == [
        "| s, 100 points | 10 ms | 1 MB |  | **1.9×** B |",
        "| s, 2,000 points | 4 s | 20 MB | 2.0, 1.0 | 25× B |",
    ]
    assert tables.target_table([job]).endswith("| Work | B | 2× | 1.9× to 25× | 1 of 2 |")


def test_every_job_is_recorded_on_a_quiet_machine_and_shown():
    jobs = {
        f"{path.stem}.{node.name}"
        for path in ROOT.glob("tests/benchmarks/jobs/*.py")
        for node in ast.parse(path.read_bytes()).body
        if any(ast.unparse(mark).startswith("job(") for mark in getattr(node, "decorator_list", []))
    }
    recorded = json.loads((ROOT / "book/results/speed.json").read_bytes())["jobs"]
    page = (ROOT / "book/speed.md").read_text(encoding="utf-8")
    assert jobs == set(recorded) == set(re.findall(r"\{speed\} (\w+\.\w+)", page))
    assert len({(job["chip"], job["seed"]) for job in recorded.values()}) == 1
    assert {(job["data"], job["busy"]) for job in recorded.values()} == {("modelnet10", False)}
