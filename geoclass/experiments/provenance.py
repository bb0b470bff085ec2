"""What a record needs to say about the code and the machine that made it."""

import platform
import shutil
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
from cpuinfo import get_cpu_info
from threadpoolctl import threadpool_info

PACKAGE = Path(__file__).parents[1]


@cache
def provenance(device: str | None) -> dict[str, Any]:
    """Return the commit, the libraries' versions and the hardware: PyTorch's `device`, if any."""
    libraries = ("geoclass", "numba", "numpy", "scikit-learn", "scipy", "torch")
    return {
        "commit": _commit(),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in libraries},
        "hardware": {
            "system": f"{platform.system()} {platform.machine()}",
            "processor": _processor(),
            "cores": joblib.cpu_count(),
            **_threads_and_device(device),
        },
    }


def _threads_and_device(device: str | None) -> dict[str, Any]:
    if device is None:
        threads = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
        return {"threads": max(threads, default=1), "device": "cpu"}
    import torch

    name = torch.cuda.get_device_name(device) if device.startswith("cuda") else device
    return {"threads": torch.get_num_threads(), "device": name}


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
