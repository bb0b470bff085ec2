"""Recording the GPU's work for one training step, to replay it for the other batches.

A PointNet step is hundreds of small operations, and Python takes longer to ask for them than a GPU
takes to do them. A CUDA graph asks for them all at once. The step's Python code does not run in a
replay, so it must ask for the same operations for every batch of one shape, and read no value back.
A network promises this by stating `replayable` in its own class. A subclass must state it again.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


def is_replayable(network: nn.Module) -> bool:
    """Whether the network lies on a CUDA device, and its own class makes the promise."""
    promised = "replayable" in vars(type(network)) and bool(network.replayable)
    return promised and next(network.parameters()).is_cuda


def is_recording(x: Tensor) -> bool:
    """Whether work on x is being recorded, so that it has no values to read."""
    return x.is_cuda and torch.cuda.is_current_stream_capturing()


class Replay:
    """Calls a step on the first batch of each shape, records it on the second, and replays that."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.stream = torch.cuda.Stream(device)
        self.inputs: dict[tuple, list[Tensor]] = {}
        self.graphs: dict[tuple, torch.cuda.CUDAGraph] = {}

    def __call__(self, step: Callable[..., None], *batch: Tensor) -> None:
        """Do ``step(*batch)`` on the device, with the same `step` every time."""
        shapes = tuple(tensor.shape for tensor in batch)
        # The default stream cannot be recorded, so ours takes turns with it.
        self.stream.wait_stream(torch.cuda.current_stream(self.device))
        with torch.cuda.stream(self.stream):
            if shapes not in self.inputs:
                self.inputs[shapes] = [tensor.to(self.device, copy=True) for tensor in batch]
                step(*self.inputs[shapes])
            else:
                for kept, tensor in zip(self.inputs[shapes], batch, strict=True):
                    kept.copy_(tensor)  # A graph reads the memory that it was recorded with.
                self._graph(step, shapes).replay()
        torch.cuda.current_stream(self.device).wait_stream(self.stream)

    def _graph(self, step: Callable[..., None], shapes: tuple) -> torch.cuda.CUDAGraph:
        if shapes not in self.graphs:
            self.graphs[shapes] = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graphs[shapes], stream=self.stream):
                step(*self.inputs[shapes])
        return self.graphs[shapes]
