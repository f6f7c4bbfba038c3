"""Style tokens as cluster centres, so that no token of one patient's frame enters a bundle."""

import warnings
from collections.abc import Sequence

import numpy as np
import torch
from scipy.cluster.vq import kmeans2, vq
from torch import Tensor

MIN_TOKENS, MIN_SUBJECTS = 32, 5


def clusters(style: Tensor, subjects: Sequence[int], most: int) -> np.ndarray:
    """Each token's cluster. `style` has a row of tokens for each frame, whose subjects are given.

    In float64 and from a fixed start, so that every machine rebuilds the same reference.
    """
    tokens, owners = style.flatten(0, 1).double().numpy(), np.repeat(subjects, style.shape[1])
    count = max(min(most, len(tokens) // MIN_TOKENS), 1)
    start = np.arange(count) * len(tokens) * (5**0.5 - 1) / 2 % len(tokens)  # evenly, off any grid
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of an empty cluster, which goes below
        centres, members = kmeans2(tokens, tokens[start.astype(int)], minit="matrix")

    while True:
        sizes = np.bincount(members, minlength=len(centres))
        spans = np.bincount(np.unique([members, owners], axis=1)[0], minlength=len(centres))
        short = np.flatnonzero((sizes < MIN_TOKENS) | (spans < MIN_SUBJECTS))
        if not short.size:
            return members
        # The smallest that is too telling gives its tokens to the nearest of the others.
        worst = short[sizes[short].argmin()]
        centres, orphans = np.delete(centres, worst, axis=0), members == worst
        members -= members > worst
        if orphans.any():
            members[orphans] = vq(tokens[orphans], centres)[0]


def pooled(style: Tensor, subjects: Sequence[int], most: int) -> tuple[Tensor, Tensor]:
    """At most so many centres, and the number of tokens that each averages."""
    members = torch.from_numpy(clusters(style, subjects, most)).long()
    counts, tokens = members.bincount(), style.flatten(0, 1).double()
    sums = tokens.new_zeros(len(counts), tokens.shape[1]).index_add(0, members, tokens)
    return (sums / counts[:, None]).float(), counts.float()
