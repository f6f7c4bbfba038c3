"""One training loop for the zoo, as a user might write it."""

import json
from itertools import count
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, l1_loss, one_hot

from harness.zoo import NETWORKS, LinearProbe, Network
from harness.zoo_data import dataset, rows_of
from ustk.runtimes.resize import resize
from ustk.training.augmentation import Moves, move, uniform

BATCH, WARM_UP = 8, 30
SCORED_EVERY, PATIENCE = 100, 4  # steps, and scorings with no new best
MOVES = Moves(zoom=0.2, aspect=0.1, tilt=0.15, shift=0.12)
MASKS = ("mask", "multiclass")


def load_split(network: Network, data: Path, split: str) -> tuple[Tensor, Tensor]:
    """Frames of 0 to 1, and their labels. A mask has a plane for each class."""
    shape, frames, labels = network.size[::-1], [], list[object]()
    for row in (row for row in rows_of(data) if row["split"] == split):
        planes = np.atleast_3d(np.asarray(Image.open(data / row["image"]))).transpose(2, 0, 1)
        frames.append([resize(plane, shape) / 255 for plane in planes])
        if network.task in MASKS:
            classes = len(network.labels) or 2
            mask = np.minimum(np.asarray(Image.open(data / row["mask"])), classes - 1)
            labels.append([resize(mask == each, shape) for each in range(classes)])
        elif network.task == "class":
            labels.append(network.labels.index(row["label"]))
        else:
            labels.append([np.float32(row[column]) for column in network.labels])
    return torch.tensor(np.array(frames)), torch.tensor(np.array(labels))


def normalised(frames: Tensor, network: Network) -> Tensor:
    mean, std = (torch.tensor(each).view(1, -1, 1, 1) for each in network.scale)
    return ((frames - mean) / std).contiguous(memory_format=torch.channels_last)


def _augmented(frames: Tensor, labels: Tensor, network: Network) -> tuple[Tensor, Tensor]:
    matrix = MOVES.draw(frames)
    frames = move(frames, matrix) ** uniform(frames, -0.3, 0.3).exp() * uniform(frames, 0.8, 1.2)
    if network.task in MASKS:
        labels = move(labels, matrix)
        labels[:, 0] = 1 - labels[:, 1:].sum(1)
    return frames, labels


def _with_background(logits: Tensor) -> Tensor:
    return torch.cat([torch.zeros_like(logits), logits], 1) if logits.shape[1] == 1 else logits


def _dice(found: Tensor, truth: Tensor) -> Tensor:
    """The mean over frames and classes, less the background."""
    return ((2 * (found * truth).sum((2, 3)) + 1) / ((found + truth).sum((2, 3)) + 1))[:, 1:].mean()


def _loss(outputs: Tensor, labels: Tensor, task: str) -> Tensor:
    if task in MASKS:
        logits = _with_background(outputs)
        return cross_entropy(logits, labels) - _dice(logits.softmax(1), labels)
    return cross_entropy(outputs, labels) if task == "class" else l1_loss(outputs, labels)


def score(outputs: Tensor, labels: Tensor, task: str) -> float:
    """Dice, accuracy, or the share of variance explained."""
    if task in MASKS:
        found = one_hot(_with_background(outputs).argmax(1), labels.shape[1]).permute(0, 3, 1, 2)
        return float(_dice(found, labels.round()))
    if task == "class":
        return float((outputs.argmax(1) == labels).float().mean())
    return float(1 - (outputs - labels).square().mean() / labels.var())


def train(module: nn.Module, network: Network, data: Path) -> list[tuple[int, float]]:
    """Hold the rate until val's score stops rising, then anneal. Returns the score by step."""
    frames, labels = load_split(network, data, "train")
    val_frames, val_labels = load_split(network, data, "val")
    val_frames = normalised(val_frames, network)
    if frozen := isinstance(module, LinearProbe):
        with torch.no_grad():
            frames, val_frames = map(module.features, (normalised(frames, network), val_frames))
        module = module.head
    module.to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(module.parameters(), network.rate, fused=True)
    quickly = torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())
    curve: list[tuple[int, float]] = []
    held = network.steps
    for step in count(1):
        last = held + SCORED_EVERY * -(-held // (3 * SCORED_EVERY))
        share = min(1, step / WARM_UP, (last + 1 - step) / (last - held))
        optimizer.param_groups[0]["lr"] = network.rate * share
        batch = torch.randint(len(frames), (BATCH,))
        x, y = frames[batch], labels[batch]
        if not frozen:
            x, y = _augmented(x, y, network)
            x = normalised(x, network)
        with quickly:
            outputs = module.train()(x)
        optimizer.zero_grad()
        _loss(outputs.float(), y, network.task).backward()
        optimizer.step()
        if step % SCORED_EVERY == 0:
            with torch.no_grad(), quickly:
                outputs = torch.cat([module.eval()(x) for x in val_frames.split(BATCH)])
            curve.append((step, round(score(outputs.float(), val_labels, network.task), 4)))
            print(network.title, *curve[-1], flush=True)
            if step - max(curve, key=lambda point: point[1])[0] >= PATIENCE * SCORED_EVERY:
                held = min(held, step)
        if step == last:
            break
    return curve


def weights(name: str, work: Path) -> Path:
    """work/NAME.safetensors, which is trained unless it is there."""
    network, path = NETWORKS[name], work / f"{name}.safetensors"
    if not path.exists():
        torch.manual_seed(0)
        module = network.build(pretrained=True)
        curve = train(module, network, dataset(network.data, work))
        # MONAI holds some layers under two names, and safetensors takes no shared memory.
        state = {key: value.contiguous().clone() for key, value in module.state_dict().items()}
        save_file(state, path, {"curve": json.dumps(curve)})
    return path


def curve_of(name: str, work: Path) -> list[list[float]]:
    with safe_open(weights(name, work), "pt") as file:
        return json.loads(file.metadata()["curve"])


def trained(name: str, work: Path) -> nn.Module:
    module = NETWORKS[name].build()
    module.load_state_dict(load_file(weights(name, work)))
    return module.eval()
