"""The tables of the page on speed, as Markdown, from the benchmark's record."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

type Job = dict[str, Any]
type Row = dict[str, Any]

FEWEST_BYTES = 200_000  # Memory is counted in pages, so a smaller peak says nothing of growth.


def ratio(row: Row, peer: str) -> float:
    """Return the peer's time over ours."""
    return row["peers"][peer]["seconds"] / row["seconds"]


def exponent(small: Row, large: Row, cost: str) -> float:
    """Return the p for which the cost grows as sizeᵖ from one row to the other."""
    return math.log(large[cost] / small[cost]) / math.log(large["size"] / small["size"])


def job_table(job: Job) -> str:
    """Return a row for each input. The largest of a series shows the growth from the one before."""
    if not job["rows"]:
        return "The record's processor lacks the instructions for this, so it was not timed."
    lines = []
    for _, group in groupby(job["rows"], lambda row: row["series"]):
        series = list(group)
        for row in series:
            name = f"{row['series']}, " if row["series"] else ""
            lines.append(
                {
                    "input": f"{name}{row['size']:,} {row['unit']}",
                    "time": _seconds(row["seconds"]),
                    "memory": _bytes(row["bytes"]),
                    "growth": _growth(series) if row is series[-1] else "",
                    "peer's time over ours": "; ".join(_against(row)),
                    "also": "; ".join(f"{name}: {fact}" for name, fact in row["facts"].items()),
                }
            )
    return _table(lines)


def target_table(jobs: Iterable[Job]) -> str:
    """Return a row for each target, with the range of the ratios that were measured for it."""
    found: dict[tuple[str, str, float], list[float]] = {}
    for job in jobs:
        for row in job["rows"]:
            for name, peer in row["peers"].items():
                if target := peer["target"]:
                    found.setdefault((job["title"], name, target), []).append(ratio(row, name))
    return _table(
        [
            {
                "work": title,
                "peer": name,
                "target": f"{target:g}×",
                "measured": " to ".join(dict.fromkeys(map(_times, (min(ratios), max(ratios))))),
                "inputs that meet it": f"{sum(r >= target for r in ratios)} of {len(ratios)}",
            }
            for (title, name, target), ratios in found.items()
        ]
    )


def conditions(jobs: Iterable[Job]) -> str:
    """Say where and on what the jobs were timed, once for each distinct case."""
    sentences = (
        "The record was made on `{data}`, on {cores} cores of an {processor} ({chip}) under "
        "{system}, with Python {python}, NumPy {numpy}, Numba {numba} and "
        "PyTorch {torch}.".format_map(job | job["hardware"] | job["versions"])
        for job in jobs
    )
    return " ".join(dict.fromkeys(sentences))


def _against(row: Row) -> Iterator[str]:
    for name, peer in row["peers"].items():
        times = _times(ratio(row, name))
        mark = "**" if ratio(row, name) < (peer["target"] or 1) else ""
        memory = f" ({_bytes(peer['bytes'])})" if "bytes" in peer else ""
        yield f"{mark}{times}{mark}\N{NO-BREAK SPACE}{name}{memory}"


def _growth(series: Sequence[Row]) -> str:
    if len(series) < 2 or series[-1]["size"] < 2 * series[-2]["size"]:
        return ""
    small, large = series[-2:]
    costs = (
        ["seconds", "bytes"] if min(small["bytes"], large["bytes"]) > FEWEST_BYTES else ["seconds"]
    )
    return ",\N{NO-BREAK SPACE}".join(f"{exponent(small, large, cost):z.1f}" for cost in costs)


def _times(x: float) -> str:
    """Round down, so that no miss reads as its target."""
    digits = 0 if x >= 10 else 1 if x >= 1 else 2
    return f"{math.floor(round(x * 10**digits, 9)) / 10**digits:,.{digits}f}×"


def _seconds(x: float) -> str:
    return _amount(x, "s") if x >= 1 else _amount(1e3 * x, "ms")


def _bytes(x: float) -> str:
    return _amount(round(x / 1e6, 1), "MB") if x > 50_000 else "<0.1\N{NO-BREAK SPACE}MB"


def _amount(x: float, unit: str) -> str:
    return f"{float(f'{x:.3g}' if x >= 10 else f'{x:.2g}'):,g}\N{NO-BREAK SPACE}{unit}"


def _table(lines: Sequence[dict[str, str]]) -> str:
    """Join rows into a table, without the columns that are empty."""
    columns = [name for name in lines[0] if any(line[name] for line in lines)]
    rows = [columns, ["---"] * len(columns), *([line[name] for name in columns] for line in lines)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
