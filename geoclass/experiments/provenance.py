"""What a record needs to say about the code and the machine that made it."""

import platform
import shutil
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import torch
from cpuinfo import get_cpu_info

PACKAGE = Path(__file__).parents[1]


@cache
def provenance(device: str) -> dict[str, Any]:
    """Return the commit, the libraries' versions and the hardware."""
    libraries = ("geoclass", "numba", "numpy", "scikit-learn", "scipy", "torch")
    return {
        "commit": _commit(),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in libraries},
        "hardware": {
            "system": f"{platform.system()} {platform.machine()}",
            "processor": _processor(),
            "cores": joblib.cpu_count(),
            "threads": torch.get_num_threads(),
            "device": torch.cuda.get_device_name(device) if device.startswith("cuda") else device,
        },
    }


@cache
def _processor() -> str:
    return get_cpu_info().get("brand_raw", platform.processor())


@cache
def _commit() -> str | None:
    """Return the checkout's commit, marked if the package differs from it; None if installed."""
    if not (PACKAGE.parent / ".git").exists() or not shutil.which("git"):
        return None
    commit, changes = (
        subprocess.run(["git", *words], cwd=PACKAGE, capture_output=True).stdout.decode().strip()
        for words in (["rev-parse", "HEAD"], ["--no-optional-locks", "status", "--porcelain", "."])
    )
    return f"{commit}-modified" if changes else commit or None
