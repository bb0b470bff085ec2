"""The `geoclass` command.

Each command imports what it needs when it runs, so that --help does not wait for NumPy and PyTorch.
"""

import argparse
import io
import json
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

_SETTINGS = {"nargs": "+", "action": "extend", "default": [], "metavar": "NAME=VALUE"}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every terminal has every name's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"geoclass: {message}\n"
    try:
        return options.command(options) or 0
    except (ValueError, OSError) as error:
        print(f"geoclass: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        resumes = "" if options.command is _classify else "; the same command resumes from here"
        print(f"geoclass: interrupted{resumes}", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="geoclass", description="Classify 3D objects with geometry and deep learning."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: Callable[..., Any], summary: str) -> Callable[..., Any]:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(command=function)
        return subparser.add_argument

    add = command("classify", _classify, "print the likeliest classes of meshes or point clouds")
    add("files", nargs="+", metavar="FILE", help="OFF, OBJ, PLY, STL, GLB, XYZ, CSV, TXT or NPY")
    add("--model", help="made by 'geoclass train' (default: ModelNet10's ten kinds of furniture)")
    add("--json", metavar="PATH", help="also write every probability here; - for standard output")
    add("--picture", metavar="PATH", help="also draw the shapes and verdicts, as PNG, PDF or SVG")
    add("--top", type=int, default=3, metavar="N", help="classes to show (default: 3)")
    add("--up", default="auto", choices=("auto", "y", "z"), help="the files' upward axis")

    add = command("train", _train, "fit a method to a folder of class folders, and score it")
    add("folder", metavar="FOLDER", help="or a zip, or furniture, modelnet10 or modelnet40")
    add("--out", required=True, metavar="MODEL", help="the model file to write")
    add("--method", default="geometric", help="any method of the table (default: geometric)")
    add("--up", default="z", choices=("y", "z"), help="the files' upward axis (default: z)")
    add("--no-turns", action="store_true", help="make a model that takes files as they stand")
    add("--seed", type=int, default=0, metavar="N", help="for sampling and training (default: 0)")
    add("--device", default="auto", help="auto (default), cpu, cuda, cuda:N or mps")
    add("--set", type=_setting, help="change settings, such as epochs=10", **_SETTINGS)
    add("--overwrite", action="store_true", help="replace the model file if it exists")

    summary = "run the methods of the thesis's Table 8.1, or the poster's, and record the results"
    add = command("reproduce", _reproduce, summary)
    _add_run_options(add)
    add("--protocol", default="thesis", help="thesis (default), official, rotated or poster")
    add("--only", nargs="+", action="extend", metavar="METHOD", help="run just these methods")
    add("--seed", type=int, default=0, metavar="N", help="for sampling and training (default: 0)")
    summary = "with --validate, try other settings, such as radius=0.5 or weights=[1,2]"
    add("--set", type=_setting, help=summary, **_SETTINGS)

    add = command("study", _study, "carry out one of the book's studies, and record the results")
    add("name", metavar="NAME", help="selections, overlap, vertices, ablation or frames")
    _add_run_options(add)
    return parser


def _add_run_options(add: Callable[..., Any]) -> None:
    add(
        "--data",
        metavar="SOURCE",
        help="furniture, modelnet10, modelnet40, or a folder or zip of class folders "
        "(default: $GEOCLASS_DATA, else furniture)",
    )
    add("--budget", default="quick", help="quick (default: a subset, a few epochs) or full")
    add("--device", default="auto", help="auto (default), cpu, cuda, cuda:N or mps")
    add("--out", default="results", metavar="DIR", help="where records go (default: results)")
    add("--overwrite", action="store_true", help="replace full records of a different run")
    add("--validate", action="store_true", help="score validation objects instead of the test set")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, got {text!r}")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value


def _reproduce(options: argparse.Namespace) -> None:
    from geoclass.data.sources import load_dataset
    from geoclass.experiments.reproduce import reproduce
    from geoclass.experiments.tables import captioned_results

    def report(record: dict[str, Any]) -> None:
        print(f"{record['method']}: macro F1 {record['scores']['macro_f1']:.3f}", flush=True)

    dataset = load_dataset(options.data)
    records = reproduce(
        dataset,
        options.protocol,
        options.budget,
        options.only,
        seed=options.seed,
        device=options.device,
        out=options.out,
        overwrite=options.overwrite,
        validate=options.validate,
        settings=dict(options.set),
        report=report,
    )
    [table] = captioned_results(records)
    print(f"\n{table}")
    print(f"\nRecorded in {options.out}/{dataset.name}")


def _study(options: argparse.Namespace) -> None:
    from geoclass.data.sources import load_dataset
    from geoclass.experiments.records import record_path
    from geoclass.experiments.study import run_study

    dataset = load_dataset(options.data)
    passed = {name: getattr(options, name) for name in ("device", "validate", "out", "overwrite")}
    run_study(dataset, options.name, options.budget, **passed)
    print(f"Recorded in {record_path(options.out, dataset.name, 'studies', options.name)}")


def _train(options: argparse.Namespace) -> None:
    from geoclass.data.sources import load_dataset
    from geoclass.experiments.fitting import train_model
    from geoclass.experiments.model_file import save_model
    from geoclass.experiments.outputs import check_output
    from geoclass.experiments.reports import model_text

    check_output(options.out, "model", options.overwrite)
    model = train_model(
        load_dataset(options.folder),
        options.method,
        seed=options.seed,
        up=options.up,
        turns=not options.no_turns,
        device=options.device,
        settings=dict(options.set),
    )
    print(model_text(model))
    save_model(model, options.out, options.overwrite)
    print(f"Saved in {options.out}")


def _classify(options: argparse.Namespace) -> int:
    from geoclass.experiments.model_file import load_model
    from geoclass.experiments.outputs import check_output, say
    from geoclass.experiments.records import write_json
    from geoclass.experiments.reports import classify_files, verdict_text, verdicts_json

    if options.top < 1:
        raise ValueError(f"--top must be at least 1, not {options.top}")
    json_path = options.json not in (None, "-") and check_output(options.json, "list of verdicts")
    if picture := options.picture is not None and check_output(options.picture, "picture"):
        from geoclass.plots import verdicts as plots

        plots.picture_format(picture)
        if picture == json_path:
            raise ValueError(f"--json and --picture both name {options.picture}")
    model, outcomes, good = load_model(options.model), [], []
    bar = sys.stderr.isatty() and (options.json == "-" or not sys.stdout.isatty())
    for file, outcome in classify_files(model, options.files, options.up, bar):
        outcomes.append((file, outcome))
        if isinstance(outcome, ValueError):
            say(f"geoclass: {outcome}", sys.stderr)
            continue
        good.append((file, outcome))
        text = verdict_text(file, outcome, options.top, model.turns)
        if options.json != "-" and not say(text, sys.stdout) and not (json_path or picture):
            break  # Nobody is reading, and there is nothing to save.
    if json_path:
        write_json(verdicts_json(model, outcomes), json_path)
    elif options.json:
        say(json.dumps(verdicts_json(model, outcomes), indent=1), sys.stdout)
    if picture and good:
        plots.save_picture(plots.plot_verdicts(good[: plots.MOST_SHAPES], options.top), picture)
        if len(good) > plots.MOST_SHAPES:
            say(f"geoclass: the picture shows the first {plots.MOST_SHAPES}", sys.stderr)
    elif picture:
        say(f"geoclass: there is nothing to draw, so {options.picture} was not written", sys.stderr)
    return int(len(good) < len(outcomes))
