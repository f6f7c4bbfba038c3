"""The stages of a generator, and of the model that reads it."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from ustk.export.pipeline import Pipeline, Stage
from ustk.families.evidential import MAP, has_contrast
from ustk.families.trust import Config, Pooling
from ustk.families.trust.matching import Matching
from ustk.families.trust.networks import Styled
from ustk.families.trust.rewrites import rewritten
from ustk.families.trust.style import MIN_SUBJECTS, most_centres, pooled
from ustk.models.store import Model
from ustk.runtimes.errors import BadInput


class Match(nn.Module):
    """A frame of 0 to 255, matched to these tokens. A blank one comes out black."""

    def __init__(self, tokens: Tensor, counts: Tensor | None) -> None:
        super().__init__()
        self.matching = Matching()
        self.tokens = nn.Buffer(tokens)
        self.log_counts = None if counts is None else nn.Buffer(counts.log())

    def forward(self, frame: Tensor) -> Tensor:
        white = 255 * has_contrast(frame)
        return self.matching(frame / 255, self.tokens, self.log_counts) * white


class Redraw(nn.Module):
    """A frame of 0 to 255 to its drawing in grey, and in colour for a model that reads colours."""

    def __init__(self, drawer: nn.Module, *, colours: bool = False, matched: bool = False) -> None:
        super().__init__()
        self.drawer = drawer
        self.colours = colours
        self.matched = matched

    def forward(self, frame: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        # A blank frame comes out black, so that whatever reads the drawing can still reject it.
        # Once matched it is black already, which spares this stage a sum over every pixel.
        lit = (frame.amax(MAP, keepdim=True) > 0).float() if self.matched else has_contrast(frame)
        drawn = self.drawer(frame / 255).clamp(0.0, 1.0) * (255 * lit)
        grey = drawn.mean(1, keepdim=True) if drawn.shape[1] > 1 else drawn
        return (grey, drawn) if self.colours else grey


def _shipped_tokens(model: Model[Config, Styled], pooling: Pooling) -> tuple[Tensor, Tensor | None]:
    """Style tokens, and if they are pooled, the number that each stands for."""
    subjects = model.config.style_subjects
    if pooling == "none":
        return model.network.tokens(), None
    if len(set(subjects)) < MIN_SUBJECTS:
        raise BadInput(
            f"pooled style tokens need frames from {MIN_SUBJECTS} subjects, and this generator's "
            f"are from {len(set(subjects))}. Make it again with more style frames."
        )
    return pooled(model.network.style, subjects, pooling)


def drawing_stages(model: Model[Config, Styled], pooling: Pooling) -> list[Stage]:
    """The last stage's last output is what the downstream model reads."""
    config, network = model.config, model.network
    tokens, counts = _shipped_tokens(model, pooling)
    colours = config.detector is not None and config.draws_colours_for(config.detector)
    drawn = ("image", "colours") if colours else ("image",)
    drawer = rewritten(network.drawer, network.memory(tokens), counts)
    redraw = Redraw(drawer, colours=colours, matched=config.matching)
    if not config.matching:
        return [Stage("generator", redraw, ("frame",), drawn)]
    if pooling != "none" and counts is not None:
        # Centres repeat to a number that the config alone fixes, since a student stores this stage.
        slots = torch.arange(most_centres(len(network.tokens()), pooling)) % len(tokens)
        tokens, counts = tokens[slots], (counts / slots.bincount())[slots]
    # Its means over the whole frame and its ratios need fp32, and it has no weights to shrink.
    match = Stage("match", Match(tokens, counts), ("frame",), ("matched",), always_fp32=True)
    return [match, Stage("generator", redraw, match.outputs, drawn)]


class Veto(nn.Module):
    """Restyling can make another organ look like the known one, so the frame itself has a say.

    Its uncertainty is scaled to share the drawing's threshold.
    """

    def __init__(self, veto: float, threshold: float) -> None:
        super().__init__()
        self.veto = veto
        self.threshold = threshold

    def forward(self, uncertainty: Tensor, first: Tensor) -> tuple[Tensor, Tensor]:
        uncertainty = torch.maximum(uncertainty, first / self.veto * self.threshold).clamp(0.0, 1.0)
        return uncertainty, (uncertainty < self.threshold).float()


def _first(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name if name == "frame" else f"first_{name}" for name in names)


def reading_stages(
    reader: Pipeline, drawing: str, veto: float | None
) -> tuple[list[Stage], tuple[str, ...]]:
    """And their probes. The reader's decoding still judges the frame itself."""
    network, *others = reader.stages
    stages = [replace(network, inputs=(drawing,)), *others]
    if not veto:
        return stages, reader.probes
    undrawn = [
        replace(s, name=f"first-{s.name}", inputs=_first(s.inputs), outputs=_first(s.outputs))
        for s in reader.stages
    ]
    read, written = ("uncertainty", "first_uncertainty"), ("uncertainty", "accepted")
    last = Stage("veto", Veto(veto, reader.threshold), read, written, always_fp32=True)
    return [*undrawn, *stages, last], (*_first(reader.probes), *reader.probes)
