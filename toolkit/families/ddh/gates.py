"""From the members that have run so far to scores and a verdict, and whether to stop there."""

import math
from collections.abc import Sequence
from itertools import product

import torch
from torch import Tensor, nn

from ustk.data.classes import MEMBERS, SKIPPED, STANDARD_FROM
from ustk.families.evidential import FINITE_BELOW

ILIUM, LABRUM, TRIRADIATE, FEMORAL_HEAD, GROSS = MEMBERS

# The groups of members that each mode runs in turn, with a gate after each.
# The three cheap members go first in `exact`: unless they total 3, the dearest is never needed.
PLANS = {
    "exact": ((ILIUM, LABRUM, TRIRADIATE), (GROSS,), (FEMORAL_HEAD,)),
    "full": (tuple(MEMBERS),),
    "asm-1": ((GROSS,), (ILIUM, LABRUM, TRIRADIATE, FEMORAL_HEAD)),
    "asm-2": ((GROSS,), (ILIUM,), (LABRUM, TRIRADIATE, FEMORAL_HEAD)),
    "asm-3": ((GROSS,), (ILIUM,), (TRIRADIATE,), (LABRUM, FEMORAL_HEAD)),
}


def by_member(logits: Tensor, members: Sequence[str] = tuple(MEMBERS)) -> dict[str, Tensor]:
    if len(members) == 1:  # Core ML cannot convert a split that takes everything
        return {members[0]: logits}
    return dict(zip(members, logits.split([len(MEMBERS[m]) for m in members], 1), strict=True))


def _constants(tensors: dict[str, Tensor]) -> nn.ParameterDict:
    return nn.ParameterDict({m: t.float() for m, t in tensors.items()}).requires_grad_(False)


class Confidence(nn.Module):
    """The chance of a standard total, if members err apart and a skipped one could say anything."""

    def __init__(self, members: Sequence[str]) -> None:
        super().__init__()
        combinations = torch.tensor([*product(*MEMBERS.values())])
        columns = dict(zip(MEMBERS, combinations.T, strict=True))
        self.picks = _constants(
            {m: torch.tensor(MEMBERS[m])[:, None] == columns[m] for m in members}
        )
        guesses = math.prod(len(points) for m, points in MEMBERS.items() if m not in members)
        self.standard = nn.Buffer((combinations.sum(1) >= STANDARD_FROM)[None] / guesses)

    def forward(self, chances: dict[str, Tensor]) -> Tensor:
        joint = self.standard
        for member, own in chances.items():
            joint = joint * (own @ self.picks[member])
        return joint.sum(1)


class Gate(nn.Module):
    """Fails closed: a blank frame or a non-finite logit scores nothing, and a tie scores less."""

    def __init__(self, members: Sequence[str], *, exact: bool) -> None:
        """`members` are in the order that they ran. The paper's modes stop if the last gave 0."""
        super().__init__()
        self.members, self.exact, self.confidence = members, exact, Confidence(members)
        self.to_come = sum(points[-1] for m, points in MEMBERS.items() if m not in members)
        self.points = _constants({m: torch.tensor([MEMBERS[m]]) for m in members})

    def forward(self, usable: Tensor, *groups: Tensor) -> tuple[Tensor, ...]:
        joined = torch.cat(groups, dim=1) if len(groups) > 1 else groups[0]
        sound = usable * (joined.abs().sum(1, keepdim=True) < FINITE_BELOW).float()
        logits = by_member(joined, self.members)
        chances = {member: own.softmax(1) for member, own in logits.items()}
        scores = {}
        for member, own in logits.items():
            beaten = (own < own.amax(1, keepdim=True)).float()
            scores[member] = sound * (self.points[member] + STANDARD_FROM * beaten).amin(
                1, keepdim=True
            )

        total = torch.stack([*scores.values()]).sum(0)
        standard = (total > STANDARD_FROM - 0.5).float()
        if self.exact:
            decided = standard + (total + self.to_come < STANDARD_FROM - 0.5).float()
        else:
            decided = (scores[self.members[-1]] < 0.5).float()
        skipped = 0 * sound + SKIPPED  # a graph cannot return a bare constant
        blanks = {m: torch.cat([skipped] * len(MEMBERS[m]), dim=1) for m in MEMBERS}
        return (
            torch.cat([scores.get(member, skipped) for member in MEMBERS], dim=1),
            torch.cat([chances.get(member, blanks[member]) for member in MEMBERS], dim=1),
            standard.reshape(1),
            self.confidence(chances) * sound.reshape(1),
            (decided + 1 - sound).reshape(1),
        )
