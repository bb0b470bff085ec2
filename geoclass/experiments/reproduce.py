"""Running a table's worth of methods. The command line and the last notebook both call this."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from geoclass.data.dataset import Dataset
from geoclass.experiments.methods import METHODS
from geoclass.experiments.planning import check_choices, plan
from geoclass.experiments.published import THESIS_TABLE
from geoclass.experiments.records import Record, Records, protect, record_path, write_record
from geoclass.experiments.run import run


def reproduce(
    dataset: Dataset,
    protocol: str = "thesis",
    budget: str = "quick",
    only: Sequence[str] | None = None,
    *,
    seed: int = 0,
    device: str = "auto",
    out: Path | str | None = None,
    overwrite: bool = False,
    validate: bool = False,
    settings: dict[str, Any] | None = None,
    report: Callable[[Record], None] | None = None,
) -> Records:
    """Run the eight rows of Table 8.1 (under `poster`, its network), or `only` some methods.

    Each record is written under `out`, if given, and passed to `report` as soon as it exists. A
    full record is replaced only by a repeat of the same run, unless `overwrite` is set.
    """
    default = ["poster"] if protocol == "poster" else list(THESIS_TABLE)
    methods = list(dict.fromkeys([only] if isinstance(only, str) else only or default))
    for method in methods:  # Refuse now, not after an hour of training.
        check_choices(method, protocol, budget, seed)
        METHODS[method].with_settings(**(settings or {}))
        if out is not None and not (overwrite or validate):
            conditions = plan(dataset, method, budget, seed, device)[1]
            protect(record_path(out, dataset.name, protocol, method), conditions)
    if out is not None:
        (Path(out) / dataset.name).mkdir(parents=True, exist_ok=True)

    options: dict[str, Any] = {"seed": seed, "device": device, "validate": validate}
    records = Records()
    for method in methods:
        records[method] = run(dataset, method, protocol, budget, settings=settings, **options)
        if out is not None:
            write_record(records[method], out, overwrite)
        if report:
            report(records[method])
    return records
