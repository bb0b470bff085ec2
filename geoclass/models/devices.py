"""Choosing where a network runs, and having it run there in the same way each time."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

import torch


def choose_device(name: str = "auto") -> torch.device:
    """Return the named device. "auto" means CUDA or MPS where present, else the CPU."""
    present = [f"cuda:{i}" for i in range(torch.cuda.device_count())]
    present = ["cuda", *present] if torch.cuda.is_available() else []
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    if name != "auto" and name not in present:
        raise ValueError(f"no device {name!r} here; choose from auto, {', '.join(present)}")
    return torch.device(present[0] if name == "auto" else name)


def in_bfloat16(device: torch.device, wanted: bool) -> AbstractContextManager:
    """Return a context in which, if `wanted`, matrix products round their factors to 16 bits."""
    return torch.autocast(device.type, torch.bfloat16) if wanted else nullcontext()


@contextmanager
def running_on(device: torch.device, seed: int | None = None) -> Iterator[None]:
    """Work on a device repeatably, from a `seed` if given, and leave PyTorch as it was.

    What an accelerator cannot do ends in a ValueError of one line.
    """
    with ExitStack() as stack:
        if seed is not None:
            stack.enter_context(torch.random.fork_rng([device] if device.type == "cuda" else []))
            torch.manual_seed(seed)
        if device.type == "cuda":
            stack.enter_context(torch.cuda.device(device))
            stack.enter_context(_in_a_fixed_order())
        try:
            yield
        except (NotImplementedError, torch.OutOfMemoryError, torch.AcceleratorError) as error:
            if device.type == "cpu":
                raise
            cause = str(error).partition("\n")[0].partition(". ")[0]
            raise ValueError(
                f"this cannot run on {device} ({cause}); choose the CPU, with --device cpu "
                "or device='cpu'"
            ) from error


@contextmanager
def _in_a_fixed_order() -> Iterator[None]:
    """Have CUDA add in a fixed order. By default, sums round differently from run to run."""
    was = torch.are_deterministic_algorithms_enabled()
    only_warned = torch.is_deterministic_algorithms_warn_only_enabled()
    deterministic: Any = torch.utils.deterministic
    filled = deterministic.fill_uninitialized_memory
    torch.use_deterministic_algorithms(True, warn_only=True)
    deterministic.fill_uninitialized_memory = False  # That would only cost time.
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was, warn_only=only_warned)
        deterministic.fill_uninitialized_memory = filled
