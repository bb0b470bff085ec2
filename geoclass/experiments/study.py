"""Running a study, and its record at <out>/<data set>/studies/<name>.json."""

from importlib import import_module
from pathlib import Path

from geoclass.data.dataset import Dataset
from geoclass.experiments.protocols import BUDGETS, check_choice
from geoclass.experiments.provenance import provenance
from geoclass.experiments.records import FORMAT, Record, protect, record_path, write_record
from geoclass.models.devices import choose_device
from geoclass.progress import on_workers

# Each is a module of `studies`, with a ``measure(dataset, budget, validate, device)``.
STUDIES = ("selections", "overlap", "vertices", "ablation", "frames")


def run_study(
    dataset: Dataset,
    name: str,
    budget: str = "quick",
    *,
    device: str = "auto",
    validate: bool = False,
    out: Path | str | None = None,
    overwrite: bool = False,
) -> Record:
    """Carry out a study and return its record, which is also written under `out`, if given.

    With `validate`, no protocol's test objects are touched. A full record is replaced only by a
    repeat of the same study, unless `overwrite` is set.
    """
    check_choice("study", name, STUDIES)
    check_choice("budget", budget, BUDGETS)
    device = str(choose_device(device))
    conditions = {"budget": budget, "validate": validate, "fingerprint": dataset.fingerprint}
    record = {"format": FORMAT, "study": name, "data": dataset.name, **conditions}
    record |= provenance(device)
    if out is not None:  # Refuse now, not after the work.
        path = record_path(out, dataset.name, "studies", name)
        if not overwrite:
            protect(path, record)
        path.parent.mkdir(parents=True, exist_ok=True)
    study = import_module(f"geoclass.experiments.studies.{name}")
    with on_workers():
        record |= study.measure(dataset, BUDGETS[budget], validate, device)
    if out is not None:
        write_record(record, out, overwrite)
    return record
