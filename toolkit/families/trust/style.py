"""The known device's style: which frames give tokens, and how those are pooled for a bundle.

A bundle holds cluster centres, so that no token of one patient's frame enters it.
"""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.cluster.vq import kmeans2, vq
from torch import Tensor

from ustk.data.dataset import open_dataset
from ustk.data.samples import Example, Sample
from ustk.data.variants import at_most
from ustk.families.trust import Config, GeneratorRecipe
from ustk.families.trust.networks import Styled
from ustk.models.store import Model
from ustk.parity.report import PoolingCost
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.tasks.image import PSNR, psnr_db

STYLE_FRAMES = {"edge": 16, "paper": 6}
MIN_TOKENS = 32
MIN_SUBJECTS = 5
MOST_COSTED = 50  # frames


def style_frames(
    samples: Sequence[Sample], count: int | None, size: str
) -> tuple[list[Example], tuple[int, ...]]:
    """Frames from as many subjects as can be, and a number for each one's subject."""
    seen: Counter[str] = Counter()
    turns: list[list[Sample]] = [[] for _ in samples]
    for sample in samples:
        turns[seen[sample.subject]].append(sample)
        seen[sample.subject] += 1
    count = count or STYLE_FRAMES[size]
    spread = turns[0][:: max(len(seen) // count, 1)]
    chosen = [*spread, *(sample for turn in turns[1:] for sample in turn)][:count]

    frames = [sample.load() for sample in chosen]
    # Copies of one picture are one subject, whatever their files are called.
    owners = {example.frame.tobytes(): example.subject for example in frames}
    names = [owners[example.frame.tobytes()] for example in frames]
    if len(set(names)) < MIN_SUBJECTS:
        raise BadInput(
            f"the style frames, such as {samples[0].image}, are from {len(set(names))} subjects. "
            f"A bundle's style tokens must each blend {MIN_SUBJECTS}, so give frames from more."
        )
    return frames, tuple(map(names.index, names))


def style_frames_in(
    folder: Path, count: int | None, size: str
) -> tuple[list[Example], tuple[int, ...]]:
    """Where a table names the splits, all but `train` are kept for judging."""
    samples = open_dataset(folder).samples
    usable = [s for s in samples if s.split == "train" or not s.row or "split" not in s.row.cells]
    return style_frames(usable or samples, count, size)


def most_centres(tokens: int, most: int) -> int:
    return max(min(most, tokens // MIN_TOKENS), 1)


def clusters(style: Tensor, subjects: Sequence[int], most: int) -> np.ndarray:
    """Each token's cluster. `style` has a row of tokens for each frame, whose subjects are given.

    In float64 and from a fixed start, so that every machine rebuilds the same reference.
    """
    tokens = style.flatten(0, 1).double().numpy()
    owners = np.repeat(subjects, style.shape[1])
    count = most_centres(len(tokens), most)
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
        centres = np.delete(centres, worst, axis=0)
        orphans = members == worst
        members -= members > worst
        if orphans.any():
            members[orphans] = vq(tokens[orphans], centres)[0]


def pooled(style: Tensor, subjects: Sequence[int], most: int) -> tuple[Tensor, Tensor]:
    """At most so many centres, and the number of tokens that each averages."""
    members = torch.from_numpy(clusters(style, subjects, most)).long()
    counts = members.bincount()
    tokens = style.flatten(0, 1).double()
    sums = tokens.new_zeros(len(counts), tokens.shape[1]).index_add(0, members, tokens)
    return (sums / counts[:, None]).float(), counts.float()


def pooling_cost(
    model: Model[Config, Styled], recipe: GeneratorRecipe, samples: Sequence[Sample]
) -> PoolingCost | None:
    """In PyTorch, and so apart from any conversion."""
    if (most := recipe.pooling_for(model.config.size)) == "none":
        return None
    shipped = model.pipeline(recipe)
    whole = model.pipeline(recipe, pooling="none")
    counts = pooled(model.network.style, model.config.style_subjects, most)[1]
    frames = (sample.load().frame for sample in track(at_most(samples, MOST_COSTED), "Pooling"))
    values = [
        db
        for frame in frames
        if not math.isnan(db := psnr_db(whole(frame)["image"], shipped(frame)["image"]))
    ]
    return PoolingCost(
        tokens=int(counts.sum()),
        centres=len(counts),
        frames=len(values),
        psnr_db=PSNR.reduce(np.array(values)) if values else None,
    )
