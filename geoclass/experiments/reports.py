"""What `geoclass classify` and `geoclass train` say, as text and as JSON."""

import glob
import os
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

from geoclass.data.read import read_shape
from geoclass.experiments.outputs import VERDICTS
from geoclass.experiments.trained import UNFAMILIAR, Model, Verdict
from geoclass.progress import on_workers, parallel_map, progress

FORMAT = 1
MANY_FILES = 200  # Fewer would not repay the time that workers take to start.

_CASES = {"given": "as they stand", "known": "any of 4 facings", "auto": "and y or z up"}


def classify_files(
    model: Model, patterns: Iterable[str], up: str = "auto", bar: bool = False
) -> Iterator[tuple[str, Verdict | ValueError]]:
    """Yield each file with its verdict, or with an error that names it and stops no other.

    Wildcards are expanded here, since the shells of Windows do not. Workers take `MANY_FILES` at a
    time, and show their progress. Fewer files are taken one by one, and show it only with `bar`.
    """
    files = [file for pattern in patterns for file in _expand(pattern)]
    if len(files) < MANY_FILES or model.is_network:
        for file in progress(files, "classifying") if bar else files:
            yield file, _outcome(model, up, file)
        return
    outcome = partial(_outcome_from, Path.cwd(), model, up)
    for start in range(0, len(files), MANY_FILES):
        some = files[start : start + MANY_FILES]
        with on_workers():
            outcomes = parallel_map(outcome, some, f"classifying from {start + 1} of {len(files)}")
        yield from zip(some, outcomes, strict=True)


def _expand(pattern: str) -> list[str]:
    """Return the files that a name stands for, or the name itself if there are none."""
    if os.path.lexists(pattern):
        return [pattern]
    full = os.path.expanduser(pattern)  # noqa: PTH111
    # In "scans [old]/*.obj", the brackets are part of a name.
    for attempt in (full.replace("[", "[[]"), full):
        if matches := sorted(glob.glob(attempt, recursive=True)):  # noqa: PTH207
            return matches
    return [pattern]


def _outcome_from(folder: Path, model: Model, up: str, file: str) -> Verdict | ValueError:
    with chdir(folder):  # A worker is still in the folder where it was started.
        return _outcome(model, up, file)


def _outcome(model: Model, up: str, file: str) -> Verdict | ValueError:
    """Every error is made afresh, since a caught one would keep the file's content in memory."""
    if os.path.isdir(file):  # noqa: PTH112 (Path raises on a name that is too long)
        return ValueError(f"{file} is a folder; name its files, as in {file.rstrip('/')}/*.obj")
    if ("*" in file or "?" in file) and not os.path.lexists(file):
        return ValueError(f"no file matches {file}")
    prefix = ""  # The errors of read_shape name the file already.
    try:
        shape, prefix = read_shape(file), f"cannot classify {file}: "
        return model.classify(shape, up)
    except ValueError as error:
        return ValueError(f"{prefix}{error}")
    except MemoryError:
        return ValueError(f"cannot classify {file}: there is not enough memory")
    except Exception as error:  # Whatever it was, the other files' verdicts are still wanted.
        return ValueError(f"cannot classify {file}: {error!r:.200}")


def verdict_text(name: str, verdict: Verdict, top: int = 3, with_pose: bool = True) -> str:
    """Return a few lines on one shape: its pose, its likeliest classes, and any doubts."""
    likeliest = list(verdict.probabilities.items())[:top]
    width = max(len(label) for label, _ in likeliest)
    lines = [
        name + f" ({verdict.pose.up} up, turned by {verdict.pose.degrees} degrees)" * with_pose
    ]
    lines += [f"{label:<{width}} {percent(p):>6}" for label, p in likeliest]
    return "\n  ".join(lines + [f"Note: {note}." for note in verdict.notes])


def percent(p: float) -> str:
    """Write a probability without ever claiming certainty.

    >>> percent(0.9999), percent(0.5), percent(0.0)
    ('>99%', '50%', '<1%')
    """
    return ">99%" if p > 0.99 else "<1%" if p < 0.01 else f"{p:.0%}"


def verdicts_json(model: Model, outcomes: list[tuple[str, Verdict | ValueError]]) -> dict[str, Any]:
    """Return the verdicts on some files, or their errors, as JSON can hold them."""

    def entry(outcome: Verdict | ValueError) -> dict[str, Any]:
        if isinstance(outcome, ValueError):
            return {"error": str(outcome)}
        names = ("label", "probabilities", "typicality", "unfamiliar", "notes")
        return {name: getattr(outcome, name) for name in names} | outcome.pose._asdict()

    about = {key: model.about.get(key) for key in ("method", "data", "fingerprint", "terms")}
    return {
        "kind": VERDICTS,
        "format": FORMAT,
        "model": about | {"classes": model.classes},
        "results": [{"file": name} | entry(outcome) for name, outcome in outcomes],
    }


def model_text(model: Model) -> str:
    """Return a model's origin and its held-out scores."""
    about, scores = model.about, model.about["scores"]
    on = "test objects" if about["scored_on"] == "test" else "of them, held out from a first fit"
    # A line breaks only at an ordinary space, so a class stays beside its count.
    counts = ", ".join(f"{label}\xa0({n})" for label, n in about["objects"].items())
    lines = [
        f"{about['method']}, trained on {sum(about['objects'].values())} objects "
        f"of {about['data']} in {len(model.classes)} classes:",
        *("  " + line.replace("\xa0", " ") for line in textwrap.wrap(counts, 78)),
        f"It took {model.up} to be the upward axis of their files (the option --up).",
        f"Scores on {about['scored']} {on}:",
        f"  {'':<16}  accuracy (95% interval)  macro F1  calibration error",
    ]
    cases = _CASES if model.turns else {"auto": _CASES["given"]}
    for case, title in cases.items():
        s = scores[case]
        accuracy = "{:.3f} ({:.2f} to {:.2f})".format(s["accuracy"], *s["accuracy_interval"])
        error = f"{s['calibration_error']:.3f}" if "calibration_error" in s else "-"
        lines.append(f"  {title:<16}  {accuracy:<23}  {s['macro_f1']:<8.3f}  {error}")
    each = scores["auto"]["class_accuracies"]
    weakest = ", ".join(f"{c} {each[c]:.2f}" for c in sorted(each, key=each.get)[:3] if each[c] < 1)
    if weakest:
        lines.append(f"Least often right: {weakest}")
    if 1 / (len(model.familiarities["auto"]) + 1) > UNFAMILIAR:
        lines.append("Too few objects were held out for it to tell when a shape is unfamiliar.")
    if model.turns and scores["auto"]["accuracy"] < scores["given"]["accuracy"] - 0.1:
        lines.append("Trying poses costs accuracy here. If your files stand alike, use --no-turns.")
    return "\n".join(lines + textwrap.wrap(about["terms"] or "", 80))
