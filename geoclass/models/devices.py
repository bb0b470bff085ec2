"""Choosing where a network runs."""

import torch


def choose_device(name: str = "auto") -> torch.device:
    """Return the named device. "auto" means CUDA or MPS where present, else the CPU."""
    present = [f"cuda:{i}" for i in range(torch.cuda.device_count())]
    present = ["cuda", *present] if torch.cuda.is_available() else []
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    if name != "auto" and name not in present:
        raise ValueError(f"no device {name!r} here; choose from auto, {', '.join(present)}")
    return torch.device(present[0] if name == "auto" else name)
