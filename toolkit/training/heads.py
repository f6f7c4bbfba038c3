"""Heads on frozen trunks: features are computed once, and every fold and setting reuses them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn

from ustk.data.classes import MEMBERS
from ustk.data.dataset import UNKNOWN, Example
from ustk.families.augment import stack_frames
from ustk.progress import track

GRID = {"C": [0.001, 0.01, 0.1, 1.0]}  # the inverse of weight decay; a tie takes the first


@dataclass(frozen=True)
class Head:
    accuracy: float  # balanced, on the folds held out
    setting: float
    weights: dict[str, Tensor]


@torch.no_grad()
def frozen_features(network: nn.Module, examples: Sequence[Example], name: str) -> np.ndarray:
    """`network` takes frames to its trunk's maps."""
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
    subjects, classes = np.array([e.subject for e in examples])[known], classes[known]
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
        weight, bias = np.concatenate([-weight, weight]) / 2, np.concatenate([-bias, bias]) / 2
    weights = {"weight": torch.tensor(weight).float(), "bias": torch.tensor(bias).float()}
    return Head(float(search.best_score_), search.best_params_["C"], weights)
