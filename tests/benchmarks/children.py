"""Work that other processes do, as it is for a reader: commands, and cells in a Jupyter kernel."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from race import resident

from geoclass.experiments.protocols import BUDGETS, PROTOCOLS, split


class Outcome(NamedTuple):
    value: Any
    peak: int


def environment(**more):
    """Return a reader's environment, in which only the cores on offer limit the threads."""
    ours = r"\w+_NUM_THREADS|LOKY_\w+|GEOCLASS_\w+|PYTHONDONTWRITEBYTECODE"
    kept = {name: value for name, value in os.environ.items() if not re.fullmatch(ours, name)}
    return kept | {name: str(value) for name, value in more.items()}


def watched(function):
    """Call the function, and meanwhile add up the peak memory of the processes that it starts."""
    peak, done = 0, threading.Event()

    def watch():
        nonlocal peak
        pause = 0.002
        while not done.wait(pause := min(1.3 * pause, 0.1)):
            total = 0
            for child in psutil.Process().children(recursive=True):
                with suppress(OSError, TypeError):  # It has just ended.
                    total += resident("VmHWM", child.pid)
            peak = max(peak, total)

    (watcher := threading.Thread(target=watch)).start()
    try:
        value = function()
    finally:
        done.set()
        watcher.join()
    return Outcome(value, peak)


def python(*arguments, **variables):
    """Run Python with these arguments and environment variables. The value is what it prints."""
    command, env = [sys.executable, *map(str, arguments)], environment(**variables)
    done, peak = watched(lambda: subprocess.run(command, env=env, capture_output=True, text=True))
    if done.returncode:
        raise ChildProcessError(done.stderr)
    return Outcome(done.stdout, peak)


@contextmanager
def kernel(folder):
    """Start a kernel. Yield a function that runs a cell, and returns its output and its growth."""
    from jupyter_client.manager import run_kernel

    env = environment(PYTHONPATH=Path(__file__).parent, GEOCLASS_CACHE=Path(folder, "cache"))
    with run_kernel(cwd=folder, env=env, stderr=subprocess.DEVNULL) as client:
        pid = client.parent.provisioner.pid

        def run(cell):
            Path(f"/proc/{pid}/clear_refs").write_text("5")
            before, messages = resident("VmRSS", pid), []
            reply = client.execute_interactive(cell, output_hook=messages.append)["content"]
            if reply["status"] != "ok":
                raise ChildProcessError("\n".join(reply["traceback"]))
            contents = [message["content"] for message in messages]
            printed = "".join(c["text"] for c in contents if c.get("name") == "stdout")
            return Outcome(printed, max(resident("VmHWM", pid) - before, 0))

        run("pass")
        yield run


def class_folders(inputs, n, folder):
    """Put n random objects, of no protocol's test set, in class folders. Return their files."""
    import trimesh

    training, validation = split(inputs.dataset, PROTOCOLS["official"], BUDGETS["full"], True)
    items, files = training + validation, []
    for item in (items[i] for i in inputs.rng().permutation(len(items))[:n]):
        path = Path(folder, item.label, f"{item.name}.off")
        path.parent.mkdir(parents=True, exist_ok=True)
        if item.file and item.file.path.suffix == ".off" and item.file.path.exists():
            path.symlink_to(item.file.path)
        else:
            shape = item.load()
            trimesh.Trimesh(shape.vertices, shape.faces, process=False).export(path, digits=6)
        files.append(path)
    return files
