"""The one training loop."""

import io
import math
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from geoclass.models.devices import in_bfloat16, running_on
from geoclass.models.replay import Replay, is_recording, is_replayable
from geoclass.progress import progress
from geoclass.storage import atomic

# Given objects' indices, and a generator when training, returns the network's inputs.
Batches = Callable[[np.ndarray, np.random.Generator | None], tuple[Tensor, ...]]
Labelled = tuple[Batches, np.ndarray]


@dataclass(frozen=True)
class Recipe:
    """How to train with Adam. With `one_cycle`, the rate rises to `learning_rate`, then falls.

    Each step shrinks the weights by the fraction `weight_decay` × rate. With `balanced`, the loss
    adds the logarithm of each class's share to its logit, so that the network itself learns to
    judge as if all classes were equally common. With `mixed_precision`, the network's products
    are in bfloat16, while its weights and the loss stay in float32. With `cuda_graphs`, a GPU
    replays the step of a network that allows it; see `geoclass.models.replay`.
    """

    epochs: int = 30
    batch_size: int = 32
    learning_rate: float = 1e-3
    one_cycle: bool = True
    label_smoothing: float = 0.0
    seed: int = 0
    weight_decay: float = 0.0
    balanced: bool = False
    mixed_precision: bool = False
    cuda_graphs: bool = False

    def rate(self, fraction: float) -> float:
        """Return the learning rate once this fraction of the training is done."""
        if not self.one_cycle:
            return self.learning_rate
        if fraction < 0.2:
            return self.learning_rate * (0.04 + 0.96 * fraction / 0.2)
        return self.learning_rate * (1 + math.cos(math.pi * (fraction - 0.2) / 0.8)) / 2


class Step:
    """One step of Adam: call it with the rate, a batch's labels, and the network's inputs.

    `totals` adds up the loss and the right answers, on the device, so that no step waits for a GPU.
    """

    def __init__(self, network: Any, recipe: Recipe, labels: np.ndarray) -> None:
        self.network, self.recipe = network, recipe
        self.device = next(network.parameters()).device
        self.optimizer = torch.optim.AdamW(
            network.parameters(), weight_decay=recipe.weight_decay, fused=True
        )
        self.totals = torch.zeros(2, device=self.device)
        self.counts = torch.as_tensor(np.bincount(labels), device=self.device).clamp(min=1)
        self.replay = Replay(self.device) if recipe.cuda_graphs and is_replayable(network) else None

    def __call__(self, rate: float, *batch: Tensor) -> None:
        if self.replay:
            self.replay(self._take, torch.tensor(float(rate)), *batch)
        else:
            self._take(rate, *(tensor.to(self.device) for tensor in batch))

    def _take(self, rate: float | Tensor, y: Tensor, *inputs: Tensor) -> None:
        with in_bfloat16(self.device, self.recipe.mixed_precision):
            if hasattr(self.network, "with_penalty"):
                logits, penalty = self.network.with_penalty(*inputs)
            else:
                logits, penalty = self.network(*inputs), 0.0
        logits = logits.float() if self.recipe.mixed_precision else logits
        shifted = logits + self.counts.log() if self.recipe.balanced else logits
        loss = F.cross_entropy(shifted, y, label_smoothing=self.recipe.label_smoothing)
        self.optimizer.zero_grad()
        (loss + penalty).backward()
        self.optimizer.param_groups[0].update(lr=rate, capturable=is_recording(y))
        self.optimizer.step()
        self.totals[0] += F.cross_entropy(logits.detach(), y, reduction="sum")
        self.totals[1] += (logits.argmax(dim=1) == y).sum()


def train(
    network: nn.Module,
    training: Labelled,
    recipe: Recipe,
    validation: Labelled | None = None,
    checkpoint: Path | None = None,
) -> list[dict[str, float]]:
    """Train the network where it lies, and return the learning curve, one entry an epoch.

    `training` and `validation` are pairs ``(batches, labels)``. The labels are integers from 0,
    and ``batches(indices, rng)`` returns a tuple of the network's inputs for those objects; `rng`
    is a generator in training, and None otherwise. An entry holds `epoch`, `loss`, `accuracy`,
    `seconds` and, if there are such objects, `validation_loss` and `validation_accuracy`.

    Validation is only watched: the weights are always those of the last epoch. A `checkpoint` is
    written after each epoch and resumed from if it exists. Every epoch has its own seed, so a
    resumed run ends exactly as an unbroken one does.
    """
    if recipe.epochs < 1 or recipe.batch_size < 2 or len(training[1]) < 2:
        raise ValueError("training needs at least one epoch, and two objects in a batch")
    step = Step(network, recipe, training[1])
    curve = _resume(checkpoint, step) if checkpoint and checkpoint.exists() else []
    bar = progress(range(len(curve), recipe.epochs), type(network).__name__)
    for epoch in bar:
        start = time.perf_counter()
        entry = _train_epoch(step, training, epoch)
        entry["seconds"] = time.perf_counter() - start
        if validation:
            logits, y = predict(network, validation[0], len(validation[1])), validation[1]
            entry["validation_loss"] = F.cross_entropy(logits, torch.as_tensor(y)).item()
            entry["validation_accuracy"] = float(np.mean(logits.argmax(dim=1).numpy() == y))
        curve.append({"epoch": epoch + 1, **entry})
        bar.set_postfix({k: v for k, v in entry.items() if "accuracy" in k}, refresh=False)
        if checkpoint:
            state = {"network": network.state_dict(), "recipe": asdict(recipe), "curve": curve}
            if len(curve) < recipe.epochs:
                state["optimizer"] = step.optimizer.state_dict()
            _save(state, checkpoint)
    network.eval()
    return curve


def _save(state: dict[str, Any], checkpoint: Path) -> None:
    """Keep a checkpoint. A full, read-only or deleted folder costs only a warning."""
    torch.save(state, content := io.BytesIO())  # PyTorch's own writer would hide the cause.
    try:
        with atomic(checkpoint) as partial:
            partial.write_bytes(content.getbuffer())
    except OSError as error:
        warnings.warn(f"no checkpoint in {checkpoint.parent}: {error.strerror}", stacklevel=1)


def is_whole(checkpoint: Path) -> bool:
    """Whether a checkpoint, which is a zip, matches its checksums. PyTorch does not look."""
    try:
        with ZipFile(checkpoint) as archive:
            return archive.testzip() is None
    except (BadZipFile, EOFError):
        return False


def _resume(checkpoint: Path, step: Step) -> list[dict[str, float]]:
    """Restore the network and the optimiser, and return the learning curve so far."""
    if not is_whole(checkpoint):
        raise ValueError(f"{checkpoint} is not a whole checkpoint; delete it to restart")
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if Recipe(**saved["recipe"]) != step.recipe:
        raise ValueError(f"{checkpoint} belongs to another recipe: {saved['recipe']}")
    step.network.load_state_dict(saved["network"])
    if "optimizer" in saved:
        step.optimizer.load_state_dict(saved["optimizer"])
    return saved["curve"]


def _train_epoch(step: Step, training: Labelled, epoch: int) -> dict[str, float]:
    (batches, labels), recipe = training, step.recipe
    rng = np.random.default_rng([recipe.seed, epoch])
    with running_on(step.device, seed=int(rng.integers(2**63))):
        # A last batch of one object joins the batch before it: batch norm needs two.
        cuts = range(recipe.batch_size, len(labels) - 1, recipe.batch_size)
        steps = np.split(rng.permutation(len(labels)), cuts)
        step.totals.zero_()
        step.network.train()
        for i, indices in enumerate(steps):
            rate = recipe.rate((epoch + i / len(steps)) / recipe.epochs)
            step(rate, torch.as_tensor(labels[indices]), *batches(indices, rng))
        loss, accuracy = (step.totals / len(labels)).tolist()
        # The epoch's last step may have ruined the weights, with no loss yet to show it.
        sums = torch.stack([tensor.sum().float() for tensor in step.network.state_dict().values()])
    if not (math.isfinite(loss) and sums.isfinite().all()):
        raise ValueError(
            f"the loss or a weight is not finite in epoch {epoch + 1}; try a lower learning rate"
        )
    return {"loss": loss, "accuracy": accuracy}


@torch.no_grad()
def predict(network: nn.Module, batches: Batches, n: int) -> Tensor:
    """Return the logits of objects 0 to n − 1, on the CPU."""
    device = next(network.parameters()).device
    network.eval()
    steps = progress(np.split(np.arange(n), range(32, n, 32)), "predicting")
    inputs = ([tensor.to(device) for tensor in batches(indices, None)] for indices in steps)
    with running_on(device):
        logits = torch.cat([network(*batch) for batch in inputs]).cpu()
    if len(failed := logits.softmax(dim=1).isnan().nonzero()):
        raise ValueError(
            f"the network's output for object {failed[0, 0]} is not finite; scale the object as "
            "the training objects were, or train with a lower learning rate"
        )
    return logits
