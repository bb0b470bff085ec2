"""Times every feature beside its peers, and writes the record that the page on speed shows.

    python tests/benchmarks/speed.py DATA RECORD [--only alpha networks.inference] [--seed N]

Each module of `jobs` holds the jobs of one area. The record is saved after every job, and keeps
the jobs that are not run. It needs Linux, and the peers that `make benchmark` installs.
"""

import argparse
import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from inputs import Inputs
from race import measure

from geoclass.experiments.records import write_json

AREAS = sorted(path.stem for path in (Path(__file__).parent / "jobs").glob("*.py"))


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def jobs_of(area):
    """Return the name and threads of each job. Peers are loaded only in a job's own process."""
    members = vars(import_module(f"jobs.{area}")).items()
    return {f"{area}.{name}": job.threads for name, job in members if hasattr(job, "threads")}


def run_job(name, options):
    area, function = name.split(".")
    job = getattr(import_module(f"jobs.{area}"), function)
    clock = time.process_time if options.busy else time.perf_counter
    rows = []
    for race in job(Inputs(options.data, options.seed)):
        rows.append(row := measure(race, clock))
        ratios = (f"{p['seconds'] / row['seconds']:.2f}× {n}" for n, p in row["peers"].items())
        ours = f"{1000 * row['seconds']:.4g} ms, {row['bytes'] / 1e6:.1f} MB"
        print(f"  {race.series}, {race.size:,} {race.unit}: {ours}", *ratios, sep="; ", flush=True)
    return {"title": job.title, "threads": job.threads, "rows": rows}


def conditions(options):
    import torch  # No job should wait for it.
    from cpuinfo import get_cpu_info

    from geoclass.experiments.provenance import provenance

    drawn = {"data": Inputs(options.data, 0).dataset.name, "seed": options.seed}
    drawn["chip"] = (
        f"family {get_cpu_info().get('family')}, {torch.backends.cpu.get_cpu_capability()}"
    )
    return provenance("cpu") | drawn | {"date": str(date.today()), "busy": options.busy}


def main(options):
    path = Path(options.record)
    record = json.loads(path.read_bytes()) if path.exists() else {"format": 1, "jobs": {}}
    os.environ["TQDM_DISABLE"] = "1"
    made, cores = conditions(options), sorted(os.sched_getaffinity(0))
    for wanted in options.only:
        jobs = in_fresh_process(jobs_of, wanted.partition(".")[0])
        for name in [wanted] if "." in wanted else jobs:
            print(name, flush=True)
            os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(jobs[name])
            if not options.busy:  # Some peers start a thread for each core, whatever they are told.
                os.sched_setaffinity(0, cores[-jobs[name] :])
            record["jobs"][name] = in_fresh_process(run_job, name, options) | made
            write_json(record, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("record")
    parser.add_argument("--only", nargs="+", default=AREAS, metavar="AREA[.JOB]")
    parser.add_argument("--seed", type=int, default=1, help="draws the inputs")
    parser.add_argument("--busy", action="store_true", help="count CPU time, for a busy machine")
    main(parser.parse_args())
