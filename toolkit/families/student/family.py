"""Students as a model family. Their graphs are stored as data, and their teachers decode."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace

import torch
from torch import Tensor, nn

from ustk.data.dataset import Dataset
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import Family, FamilyOptions, Metrics, family_for
from ustk.families.layers import Resize
from ustk.families.student import Config
from ustk.models.config import FrontEndConfig, Recipe
from ustk.models.graphs.replay import Replay
from ustk.models.graphs.tracing import capture
from ustk.models.store import Model, build_network
from ustk.runtimes.errors import BadInput
from ustk.training.loop import Run


class Pack(nn.Module):
    """A stored graph has one input, of one frame. Any other stage's inputs reach it as one row."""

    def __init__(self, stored: nn.Module) -> None:
        super().__init__()
        self.stored = stored

    def forward(self, *inputs: Tensor) -> Tensor | tuple[Tensor, ...]:
        rows = [each.reshape(1, -1) for each in inputs]
        return self.stored(torch.cat(rows, 1) if len(rows) > 1 else rows[0])


class Unpack(nn.Module):
    def __init__(self, module: nn.Module, shapes: Sequence[torch.Size]) -> None:
        super().__init__()
        self.module, self.shapes = module, shapes

    def forward(self, row: Tensor) -> Tensor | tuple[Tensor, ...]:
        sizes = [shape.numel() for shape in self.shapes]
        parts = row.split(sizes, 1) if len(sizes) > 1 else [row]
        return self.module(*(p.reshape(s) for p, s in zip(parts, self.shapes, strict=True)))


def _blank_teacher(config: Config) -> Model:
    """It has the stages, and none of the weights."""
    teacher = config.teacher.but(threshold=config.threshold)
    with torch.random.fork_rng([]):
        return Model("", teacher, build_network(teacher))


class Student(Family[Config, FamilyOptions]):
    OPTIONS = FamilyOptions

    def build(self, config: Config) -> nn.ModuleDict:
        """A module for each stage."""
        stages = _blank_teacher(config).pipeline().stages
        return nn.ModuleDict(
            {s.name: deepcopy(s.module) if s.always_fp32 else Replay() for s in stages}
        )

    def pipeline(self, model: Model[Config, nn.ModuleDict], recipe: Recipe) -> Pipeline:
        config, blank = model.config, _blank_teacher(model.config)
        pipeline = blank.pipeline(recipe)
        given, taught = (
            getattr(blank.config, "input", config.taught_on).shape,
            config.taught_on.shape,
        )

        def own(stage: Stage) -> Stage:
            if stage.name not in model.network:  # a crop, or what undoes it
                return stage
            module = model.network[stage.name]
            if stage.always_fp32:  # built anew, since it holds the threshold
                kept = deepcopy(stage.module)
                kept.load_state_dict(module.state_dict())
                return replace(stage, module=kept)
            if stage.inputs == ("frame",) and given[2:] != taught[2:]:  # behind a front end
                module = nn.Sequential(Resize(given[2:], taught[2:]), module)
            return replace(stage, module=Pack(module) if stage.name in config.packed else module)

        pipeline = replace(
            pipeline,
            model=model.name,
            stages=tuple(map(own, pipeline.stages)),
            weights_sha256=config.weights_sha256,
            recipe=pipeline.recipe | config.recorded,
        )
        # Its graphs take only the channels that it was taught on.
        return (
            replace(pipeline, takes_grey=False) if config.taught_on.colour else pipeline.as_grey()
        )

    def train(self, dataset: Dataset, options: FamilyOptions, run: Run) -> Metrics:
        raise BadInput("a student learns from another model. Make one with ustk distill.")

    def rejects(self, config: Config) -> bool:
        return family_for(config.teacher.family).rejects(config.teacher)

    def limits(self, config: Config) -> str:
        teacher = config.teacher.but(threshold=config.threshold)
        return (
            "- It is not its teacher, and answers some frames otherwise. `ustk compare` tests "
            "whether it is as good.\n" + family_for(teacher.family).limits(teacher)
        )

    def logits(self, model: Model[Config, nn.ModuleDict]) -> nn.Module:
        teacher, network = model.config.teacher, model.pipeline().stages[0].module
        return family_for(teacher.family).logits(Model(model.name, teacher, network))

    def fed(self, model: Model[Config, nn.ModuleDict], *, batches: bool) -> Model[Config]:
        config = model.config
        if isinstance(config.teacher, FrontEndConfig) or config.taught_on.colour:
            raise BadInput(
                f"{model.name} was taught colour, or by a front end, so none can feed it"
            )
        blank = replace(_blank_teacher(config), name=f"the teacher of {model.name}")
        return model.but(teacher=family_for(blank.config.family).fed(blank, batches=batches).config)


def student_of(
    teacher: Model, pipeline: Pipeline, seen: Mapping[str, Tensor], design: str
) -> Model[Config, nn.ModuleDict]:
    """`pipeline` is the teacher's, with new networks. `seen` is its pool, for a few frames."""
    modules, packed = nn.ModuleDict(), []
    for stage in pipeline.stages:
        inputs = [seen[name] for name in stage.inputs]
        if stage.always_fp32:
            modules[stage.name] = deepcopy(stage.module)
        elif len(inputs) == 1 and inputs[0].shape[1] == 1:
            modules[stage.name] = capture(stage.module, inputs[0][:, 0], teacher.name)
        else:
            unpack = Unpack(stage.module, [each.shape[1:] for each in inputs])
            rows = torch.cat([each.flatten(1) for each in inputs], 1)
            modules[stage.name] = capture(unpack, rows, teacher.name)
            packed.append(stage.name)
    own = teacher.config
    config = Config(
        family="student",
        phantom=own.phantom,
        threshold=own.threshold,
        veto=own.veto,
        teacher=own.teacher if isinstance(own, Config) else own,
        taught_on=pipeline.input,
        design=design,
        packed=tuple(packed),
    )
    return Model(teacher.name, config, modules.eval())
