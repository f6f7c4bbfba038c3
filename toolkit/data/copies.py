"""Near-copies: one picture saved again, perhaps compressed, resized, brightened or mirrored."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.readers.greys import luminance
from ustk.runtimes.resize import Frame

SIDE = 24
ALIKE = 0.85  # the correlation of two signatures. Different scans seldom pass 0.6.
FAINT = 0.03  # of a thumbnail's contrast
BLOCK = 512

Signature = NDArray[np.float32]


def signature(frame: Frame) -> Signature:
    """A thumbnail's fine detail, clipped so that edges and captions weigh no more than speckle."""
    picture = Image.fromarray(luminance(frame)).convert("F")
    small = np.asarray(picture.resize((SIDE + 2, SIDE + 2), Image.Resampling.BOX))
    around = (small[:-2, 1:-1] + small[2:, 1:-1] + small[1:-1, :-2] + small[1:-1, 2:]) / 4
    detail = np.tanh((small[1:-1, 1:-1] - around) / (FAINT * small.std() + 0.01))
    detail += 0.01  # so that blank frames are alike
    return (detail / np.linalg.norm(detail)).astype(np.float32)


def _earlier_copies(signatures: Sequence[Signature], mirrored: bool) -> Iterator[NDArray[np.intp]]:
    """For each frame, the places of those before it that are like it."""
    stack = np.array(signatures)
    table = stack.reshape(len(stack), -1)
    for start in range(0, len(stack), BLOCK):
        block, before = stack[start : start + BLOCK], table[: start + BLOCK].T
        views = (block, block[..., ::-1]) if mirrored else (block,)
        alike = np.any([view.reshape(len(block), -1) @ before > ALIKE for view in views], axis=0)
        for place, row in enumerate(alike, start):
            yield np.flatnonzero(row[:place])


def originals(signatures: Sequence[Signature]) -> list[int]:
    """For each frame, the place of the first that it copies. A slow sweep still has many."""
    firsts = np.arange(len(signatures))
    for place, copies in enumerate(_earlier_copies(signatures, mirrored=True)):
        firsts[place] = min(copies[firsts[copies] == copies], default=place)
    return firsts.tolist()


def joined_subjects(
    subjects: Sequence[str], signatures: Sequence[Signature], *, mirrored: bool = True
) -> list[str]:
    """Each frame's subject, once those that share a near-copy have become one."""
    names, groups = np.unique(subjects, return_inverse=True)
    for place, copies in enumerate(_earlier_copies(signatures, mirrored)):
        if len(joined := np.union1d(groups[copies], groups[place])) > 1:
            groups[np.isin(groups, joined)] = joined[0]
    return names[groups].tolist()
