"""Records: one JSON file a run, at <out>/<data set>/<protocol>/<method>.json."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock

from geoclass.storage import atomic

FORMAT = 1

Record = dict[str, Any]


class Records(dict[str, Record]):
    """Records by method. A notebook shows them as a captioned table, one for each experiment."""

    def only(self, methods: Iterable[str]) -> "Records":
        """Return the records of these methods, in this order."""
        methods = [methods] if isinstance(methods, str) else list(methods)
        if missing := [method for method in methods if method not in self]:
            raise ValueError(f"there is no record of {missing[0]!r}; choose from {', '.join(self)}")
        return Records({method: self[method] for method in methods})

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("\n\n".join(map(repr, self._tables())) or "No records")

    def _repr_html_(self) -> str:
        return "\n".join(table._repr_html_() for table in self._tables()) or "<p>No records</p>"

    def _tables(self) -> list[Any]:
        from geoclass.experiments.tables import captioned_results  # That module imports this one.

        return captioned_results(self)


def record_path(out: Path | str, data: str, protocol: str, method: str) -> Path:
    """Return where a run's record belongs."""
    return Path(out) / data / protocol / f"{method}.json"


def book_results(data: str = "modelnet10") -> Path:
    """Return the book's folder of records on a data set, from anywhere in a copy of the book."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "book").is_dir():
            return folder / "book" / "results" / data
    raise ValueError(f"there is no folder 'book' in {Path.cwd()} or above it")


def write_record(record: Record, out: Path | str, overwrite: bool = False) -> Path:
    """Store a run's or a study's record and return the file. Without `overwrite`, `protect` it.

    A validation run adds a line to `validation.jsonl` instead.
    """
    folder = Path(out) / record["data"]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):  # Another notebook may be about to write here too.
        if record.get("scored_on") == "validation":
            return _add_trial(record, folder / "validation.jsonl")
        if study := record.get("study"):
            path = record_path(out, record["data"], "studies", study)
        else:
            path = record_path(out, record["data"], record["protocol"], record["method"])
        if not overwrite:
            protect(path, record)
        return write_json(record, path, indent=None if study else 1)


def _add_trial(record: Record, path: Path) -> Path:
    brief = {key: value for key, value in record.items() if key not in ("labels", "predictions")}
    lines = path.read_bytes().splitlines() if path.exists() else []
    with atomic(path) as partial:
        partial.write_bytes(b"\n".join([*lines, json.dumps(brief).encode(), b""]))
    return path


def write_json(record: Record, path: Path, indent: int | None = 1) -> Path:
    """Write a record to this file, whole or not at all."""
    with atomic(path) as partial:
        partial.write_text(json.dumps(record, indent=indent) + "\n", encoding="utf-8")
    return path


def protect(path: Path, new: Record) -> None:
    """Raise a ValueError if the file holds a full record that was made under other conditions.

    `new` is the record to come, or what is known of it so far.
    """
    if not path.exists() or (old := read_record(path)).get("budget") != "full":
        return
    before, after = _conditions(old), _conditions(new)
    differences = [key for key in before if key in after and before[key] != after[key]]
    if "settings" in old and "settings" in new:  # A later release may add settings.
        differences += [
            f"setting {name}"
            for name, value in old["settings"].items()
            if json.dumps(value) != json.dumps(new["settings"].get(name, "absent"))
        ]
    if differences:
        named = ["budget"] if "budget" in differences else differences[:3]
        raise ValueError(
            f"{path} holds a full run with another {' and '.join(named)}; "
            "choose another folder with --out, or replace it with --overwrite"
        )


def _conditions(record: Record) -> dict[str, Any]:
    keys = ("budget", "seed", "validate", "fingerprint", "title", "definition")
    known = {key: record.get(key) for key in keys}
    known["device"] = record.get("hardware", {}).get("device")
    known["number of objects"] = record.get("objects")
    return {key: value for key, value in known.items() if value is not None}


def read_record(path: Path | str) -> Record:
    """Read one record."""
    return _parse(Path(path).read_bytes(), path)


def read_records(folder: Path | str) -> Records:
    """Read the records in one protocol's folder, by method."""
    records = [read_record(path) for path in sorted(Path(folder).glob("[!.]*.json"))]
    if not records:
        raise ValueError(f"{folder} holds no records")
    return Records({record["method"]: record for record in records})


def read_trials(path: Path | str) -> list[Record]:
    """Read the validation runs in a `validation.jsonl`."""
    return [_parse(line, path) for line in Path(path).read_bytes().splitlines() if line.strip()]


def outcomes(record: Record) -> tuple[list[str], list[str]]:
    """Return the true and the predicted classes, in the order of the objects' names."""
    names = sorted(record["predictions"])
    return [record["labels"][n] for n in names], [record["predictions"][n] for n in names]


def _parse(text: bytes, path: Path | str) -> Record:
    try:
        record = json.loads(text)
    except ValueError as error:
        raise ValueError(f"{path} is not a record: {error}") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f"{path} is not a record of format {FORMAT}")
    return record
