"""The ensemble as stages: each group of members, and after it a gate that may skip the rest."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d

from ustk.data.classes import MEMBERS
from ustk.export.pipeline import Stage
from ustk.families.config import ModelConfig, Recipe
from ustk.families.contract import CAM_SIDE, INPUT_SHAPE, Assembly
from ustk.families.ddh.gates import PLANS, Gate, by_member
from ustk.families.ddh.members import Ensemble, Prepare
from ustk.families.evidential import has_contrast
from ustk.families.layers import Resize

OUTPUTS = ("scores", "probabilities", "standard", "confidence")


class Start(nn.Module):
    def __init__(self, prepare: Prepare, *, cam: bool) -> None:
        super().__init__()
        self.prepare = prepare
        self.blank = nn.Buffer(torch.zeros(1, len(MEMBERS), CAM_SIDE, CAM_SIDE)) if cam else None

    def forward(self, frame: Tensor) -> tuple[Tensor, ...]:
        usable = has_contrast(frame)
        cams = () if self.blank is None else (self.blank * usable,)
        return self.prepare(frame), usable.reshape(1, 1), *cams


class Group(nn.Module):
    """Some members' logits. It runs the trunks that no earlier group did, and hands some on."""

    def __init__(
        self,
        ensemble: Ensemble,
        members: Sequence[str],
        given: list[int],
        handed: list[int],
        *,
        cam: bool,
    ) -> None:
        super().__init__()
        self.trunk_of = [ensemble.trunk_of[member] for member in members]
        self.heads = nn.ModuleList(ensemble.heads[member] for member in members)
        self.given, self.handed, self.cam = given, handed, cam
        self.own = sorted(set(self.trunk_of) - set(given))
        self.trunks = nn.ModuleList(ensemble.trunks[index] for index in self.own)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """Takes the given trunks' features and then, if it has trunks to run, the picture."""
        features = dict(zip(self.given, inputs, strict=False))
        for index, trunk in zip(self.own, self.trunks, strict=True):
            maps = trunk(inputs[-1])
            features[index] = maps if self.cam else maps.mean((2, 3))  # only Grad-CAM asks where
        pooled = {i: values.mean((2, 3)) if self.cam else values for i, values in features.items()}
        logits = [head(pooled[i]) for head, i in zip(self.heads, self.trunk_of, strict=True)]
        joined = torch.cat(logits, dim=1) if len(logits) > 1 else logits[0]
        return joined, *(features[index] for index in self.handed)


class GradCam(nn.Module):
    """Under a mean and a linear head, a logit's gradient is its weights over the maps' area."""

    def __init__(self, ensemble: Ensemble, members: Sequence[str], trunks: list[int]) -> None:
        super().__init__()
        self.members = members
        self.maps_of = [trunks.index(ensemble.trunk_of[member]) for member in members]
        self.heads = nn.ModuleList(ensemble.heads[member] for member in members)
        with torch.no_grad():
            picture = ensemble.prepare(torch.zeros(INPUT_SHAPE))
            shapes = [ensemble.trunks[index](picture).shape[2:] for index in trunks]
        self.resizes = nn.ModuleList(Resize(shape, (CAM_SIDE, CAM_SIDE)) for shape in shapes)
        places = [list(MEMBERS).index(member) for member in members]
        self.channels = nn.Buffer(torch.eye(len(MEMBERS))[places].view(len(places), 1, -1, 1, 1))

    def forward(self, cams: Tensor, logits: Tensor, *features: Tensor) -> Tensor:
        for place, own in enumerate(by_member(logits, self.members).values()):
            head, index = self.heads[place], self.maps_of[place]
            assert isinstance(head, nn.Linear)
            maps, top = features[index], (own >= own.amax(1, keepdim=True)).float()
            gradient = head.weight[:, :, None, None] / maps[0, 0].numel()
            cam = (conv2d(maps, gradient) * top.view(1, -1, 1, 1)).sum(1, keepdim=True).relu()
            cams = cams + self.resizes[index](cam) * self.channels[place]
        return cams


def assemble(config: ModelConfig, network: nn.Module, recipe: Recipe) -> Assembly:
    assert isinstance(network, Ensemble)
    plan, cams = PLANS[recipe.mode], ("cams",) * recipe.cam
    start = Start(network.prepare, cam=recipe.cam)
    stages = [Stage("prepare", start, ("frame",), ("picture", "usable", *cams), always_fp32=True)]
    logits = tuple(f"logits_{turn}" for turn in range(len(plan)))

    def trunks(groups: Sequence[Sequence[str]]) -> set[int]:
        return {network.trunk_of[member] for member in chain(*groups)}

    def features(indices: list[int]) -> tuple[str, ...]:
        return tuple(f"features_{index}" for index in indices)

    for turn, members in enumerate(plan):
        needed, earlier, later = trunks([members]), trunks(plan[:turn]), trunks(plan[turn + 1 :])
        given, own = sorted(needed & earlier), needed - earlier
        handed = sorted(own if recipe.cam else own & later)
        skip_if, last = "decided" if turn else None, turn == len(plan) - 1
        stages.append(
            Stage(
                f"members_{turn}",
                Group(network, members, given, handed, cam=recipe.cam),
                features(given) + ("picture",) * bool(own),
                (logits[turn], *features(handed)),
                always_fp32=not own,
                skip_if=skip_if,
            )
        )
        if recipe.cam:
            reads = (*cams, logits[turn], *features(sorted(needed)))
            cam = GradCam(network, members, sorted(needed))
            stages.append(Stage(f"cam_{turn}", cam, reads, cams, always_fp32=True, skip_if=skip_if))
        stages.append(
            Stage(
                "verdict" if last else f"gate_{turn}",
                Gate([*chain(*plan[: turn + 1])], exact=recipe.mode == "exact"),
                ("usable", *logits[: turn + 1]),
                (*OUTPUTS, "decided"),
                always_fp32=True,
                skip_if=skip_if,
            )
        )
    return Assembly("scores", tuple(stages), OUTPUTS + cams, probes=logits + cams)
