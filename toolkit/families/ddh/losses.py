"""The ensemble's labels, augmentation and loss, and its heads' fit on frozen features."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, cross_entropy

from ustk.data.classes import MEMBERS, STANDARD_FROM
from ustk.data.samples import UNKNOWN, Example
from ustk.families.ddh.stages import Confidence, by_member
from ustk.progress import track
from ustk.training.augmentation import (
    Moves,
    lift_probe,
    move,
    stack_frames,
    uniform,
    vary_intensity,
)

SMOOTHING = 0.02
SURE = 0.8
GRID = {"C": [0.001, 0.01, 0.1, 1.0]}  # the inverse of weight decay; a tie takes the first


def targets(examples: Sequence[Example], device: torch.device) -> Tensor:
    return torch.tensor([example.classes for example in examples], device=device)


@torch.no_grad()
def self_labelled(network: nn.Module, example: Example, device: torch.device) -> Example:
    """Left to the verdict alone, members stay undecided on real frames, and rounding flips them.

    So a standard frame's missing scores are full marks. A substandard one's are the network's own,
    once it is sure of them and has the verdict right.
    """
    if example.classes is None or UNKNOWN not in example.classes:
        return example
    *given, verdict = example.classes
    if verdict:
        full = (
            len(p) - 1 if own == UNKNOWN else own
            for own, p in zip(given, MEMBERS.values(), strict=True)
        )
        return replace(example, classes=(*full, verdict))
    logits = network.eval()(255 * stack_frames([example], device))
    network.train()
    tops = [own[0].softmax(0).max(0) for own in by_member(logits).values()]
    total = sum(points[top.indices] for points, top in zip(MEMBERS.values(), tops, strict=True))
    if total >= STANDARD_FROM:
        return example
    pairs = zip(given, tops, strict=True)
    classes = [
        int(top.indices) if own == UNKNOWN and top.values > SURE else own for own, top in pairs
    ]
    return replace(example, classes=(*classes, verdict))


def augmented(examples: Sequence[Example], device: torch.device) -> tuple[Tensor, Tensor]:
    frames = stack_frames(examples, device)
    classes = targets(examples, device)
    classes[lift_probe(frames)] = 0
    # Hardly any tilt, which is what the ilium is scored on.
    moved = move(frames, Moves(0.15, 0.1, 0.03, 0.12).draw(frames), warp=0.008, padding="border")
    floor = uniform(moved, -0.2, 0.15)  # scanners show a shadow as anything from black to grey
    return 255 * vary_intensity((moved - floor) / (1 - floor), haze=0.04), classes


def class_weights(classes: Tensor) -> list[Tensor]:
    """For each member, so that each of its scores counts as much in all."""
    counts = [
        own[own != UNKNOWN].bincount(minlength=len(points)).clamp(min=1)
        for own, points in zip(classes.T, MEMBERS.values(), strict=False)
    ]
    return [count.sum() / (len(count) * count) for count in counts]


def loss(logits: Tensor, classes: Tensor, weights: Sequence[Tensor]) -> Tensor:
    """Each member against its score where there is one, and all against the verdict."""
    members = by_member(logits.float())
    confidence = Confidence(tuple(MEMBERS)).to(logits.device)
    standard = confidence({member: own.softmax(1) for member, own in members.items()})
    total = binary_cross_entropy(
        standard.clamp(1e-6, 1 - 1e-6), classes[:, -1].float(), reduction="sum"
    )
    for own, truth, weight in zip(members.values(), classes.T, weights, strict=False):
        total = total + cross_entropy(
            own,
            truth,
            weight.to(own),
            ignore_index=UNKNOWN,
            reduction="sum",
            label_smoothing=SMOOTHING,
        )
    return total / len(classes)


@dataclass(frozen=True)
class Head:
    accuracy: float  # balanced, on the folds held out
    setting: float
    weights: dict[str, Tensor]


@torch.no_grad()
def frozen_features(network: nn.Module, examples: Sequence[Example], name: str) -> np.ndarray:
    """`network` takes frames to its backbone's maps."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    network.eval().to(device)
    batches = [examples[start : start + 16] for start in range(0, len(examples), 16)]
    pooled = [network(255 * stack_frames(b, device)).mean((2, 3)) for b in track(batches, name)]
    network.cpu()
    return torch.cat(pooled).cpu().double().numpy()


def fit_head(features: np.ndarray, examples: Sequence[Example], member: str, folds: int) -> Head:
    """With balanced classes, and the setting that does best on subjects held out."""
    classes = np.array([example.classes for example in examples])[:, list(MEMBERS).index(member)]
    known = classes != UNKNOWN
    subjects = np.array([e.subject for e in examples])[known]
    classes = classes[known]
    rarest = min(len(set(subjects[classes == own])) for own in set(classes))
    scaler = StandardScaler().fit(features[known])
    search = GridSearchCV(
        LogisticRegression(class_weight="balanced", max_iter=300),
        GRID,
        scoring="balanced_accuracy",
        cv=StratifiedGroupKFold(min(folds, rarest)),
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a fold that lacks a class, or a loose setting's pace
        search.fit(scaler.transform(features[known]), classes, groups=subjects)

    weight = search.best_estimator_.coef_ / scaler.scale_
    bias = search.best_estimator_.intercept_ - weight @ scaler.mean_
    if len(weight) == 1:  # of two classes, it gives the difference of their logits
        weight = np.concatenate([-weight, weight]) / 2
        bias = np.concatenate([-bias, bias]) / 2
    weights = {"weight": torch.tensor(weight).float(), "bias": torch.tensor(bias).float()}
    return Head(float(search.best_score_), search.best_params_["C"], weights)
