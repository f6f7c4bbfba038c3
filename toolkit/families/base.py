"""What every model family offers, and the commands that work on any of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Generic

from pydantic import AfterValidator
from torch import nn
from typing_extensions import TypeVar

from ustk.data.colour import first_in_colour
from ustk.data.dataset import Dataset
from ustk.data.samples import Sample
from ustk.data.variants import at_most
from ustk.evaluation.scoring import evaluate
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.framing import framed
from ustk.folders import refuse_foreign_files
from ustk.models.card import Origin, command, write_card
from ustk.models.config import (
    FAMILIES,
    INPUT,
    FrontEndConfig,
    ModelConfig,
    Recipe,
    Size,
    config_type,
)
from ustk.models.store import Model, load_model, save_model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.tasks.registry import task_for
from ustk.training.loop import Run, RunOptions
from ustk.training.sampling import validation_for
from ustk.training.thresholds import ACCEPTED_SHARE, bound, uncertainties

LOOKED_AT = 32  # frames, for colour


class FamilyOptions(RunOptions):
    """The fields that a family adds are its options for `ustk train` and `ustk import`."""

    SHARED: ClassVar[Sequence[str]] = ("size", "phantoms", "pretrained", "augment")

    size: Size = "edge"


ConfigT = TypeVar("ConfigT", bound=ModelConfig)
OptionsT = TypeVar("OptionsT", bound=FamilyOptions)
RecipeT = TypeVar("RecipeT", bound=Recipe, default=Recipe)
Metrics = dict[str, Any]
Lowered = Annotated[str, AfterValidator(str.lower)]  # a name whose letter case means nothing


class Family(ABC, Generic[ConfigT, OptionsT, RecipeT]):
    """A kind of model. Its config, which is read without torch, names this class and its recipe."""

    OPTIONS: type[OptionsT]
    REJECTS = False  # whether it rejects a frame by a threshold of its own on `uncertainty`

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def build(self, config: ConfigT) -> nn.Module:
        """The network, with new weights."""

    @abstractmethod
    def pipeline(self, model: Model[ConfigT, Any], recipe: RecipeT) -> Pipeline:
        """The network as stages, by way of `assemble`."""

    @abstractmethod
    def train(self, dataset: Dataset, options: OptionsT, run: Run) -> Metrics:
        """Train on `train`, make every choice on `val`, and save the model."""

    def read_checkpoint(self, path: Path, options: OptionsT, *, refit: bool) -> Model[ConfigT]:
        """With the paper's thresholds, which `refit` says will be replaced."""
        raise BadInput(f"a {self.name} has no published checkpoint to import")

    def prepare_export(
        self, model: Model[ConfigT, Any], recipe: RecipeT, dataset: Dataset
    ) -> tuple[RecipeT, dict[str, Any]]:
        """The recipe with nothing left open, and the sections that the report gains."""
        return recipe, {}

    def scoring_options(self, model: Model[ConfigT], samples: Sequence[Sample]) -> dict[str, Any]:
        """The changes to its recipe with which these frames are scored."""
        return {}

    def fit_thresholds(
        self, model: Model[ConfigT, Any], samples: Sequence[Sample], share: float
    ) -> Model[ConfigT]:
        """The model, set to accept about `share` of the frames in which it finds something."""
        values = [value for [value] in uncertainties(model.pipeline(), samples)]
        return model.but(threshold=min(bound(values, samples, share), 1))

    def rejects(self, config: ConfigT) -> bool:
        return self.REJECTS

    def logits(self, model: Model[ConfigT, Any]) -> nn.Module:
        """What a loss is taken of. It reads a batch of frames, and gradients pass through it."""
        return model.network

    def fed(self, model: Model[ConfigT, Any], *, batches: bool) -> Model[ConfigT]:
        """The model, made to read a front end's grey drawings, which may come in `batches`."""
        return model

    def limits(self, config: ConfigT) -> str:
        """The bullets that end its card."""
        if not self.rejects(config):
            return "- Its answers can be wrong."
        return (
            f"- A frame is rejected at an uncertainty of {config.threshold:.4g} or more, and when "
            "it is blank or\n  its result is empty. An accepted result can still be wrong."
        )

    def options(self, given: dict[str, Any]) -> OptionsT:
        """One that is set, and belongs to other families, is a mistake."""
        own = self.OPTIONS.model_fields
        if option := next((key for key in given if given[key] and key not in own), None):
            takers = ", ".join(n for n in FAMILIES if option in family_for(n).OPTIONS.model_fields)
            raise BadInput(f"--{option.replace('_', '-')} is for {takers}, not for a {self.name}")
        return self.OPTIONS(**{k: v for k, v in given.items() if k in own and v not in (None, "")})

    def save(self, model: Model[Any], origin: Origin, metrics: Metrics) -> Metrics:
        card = write_card(model.config, origin, metrics, self.limits(model.config))
        save_model(origin.output, model, card)
        fitted = {"threshold": model.config.threshold} if self.rejects(model.config) else {}
        return {"steps": model.config.steps} | fitted | metrics

    def validated(
        self, model: Model[Any], val: Sequence[Sample], accept: float | None = None
    ) -> tuple[Model[Any], Metrics]:
        """Fit its thresholds and measure it on these frames. With none, it stays as it is."""
        metrics = {}
        if val and self.rejects(model.config):
            model = self.fit_thresholds(model, val, accept or ACCEPTED_SHARE)
        if val and all(sample.labelled for sample in val):
            pipeline = model.pipeline(**self.scoring_options(model, val))
            metrics = evaluate(pipeline, task_for(pipeline), val).metrics
        return model, metrics

    def validate_and_save(
        self, model: Model[Any], origin: Origin, val: Sequence[Sample], accept: float | None = None
    ) -> Metrics:
        model, metrics = self.validated(model, val, accept)
        return self.save(model, origin, metrics)


class FrontEnd(Family[ConfigT, OptionsT, RecipeT]):
    """A family that redraws a frame for any model of a task that its `FrontEndConfig` feeds."""

    DRAWS_BATCHES = False

    @abstractmethod
    def paired(self, model: Model[ConfigT, Any], detector: Model) -> Model[ConfigT]:
        """The model, holding a copy of this detector in place of any other."""

    def with_pair_options(self, model: Model[ConfigT], options: dict[str, Any]) -> Model[ConfigT]:
        """The model, as the options that `ustk pair` was given change it."""
        if options:
            raise BadInput(f"--{next(iter(options))} is for aligners, and {model.name} is not one")
        return model

    def load_detector(self, folder: Path) -> Model:
        model = load_model(folder)
        own = config_type(self.name)
        assert issubclass(own, FrontEndConfig)
        if not own.feeds(model.config):
            fed = " or ".join(name for name in FAMILIES if config_type(name).TASK in own.FEEDS)
            raise BadInput(
                f"{model.name} is a {model.config.family} with the task {model.config.task!r}, and "
                f"{self.name} can feed a {fed}, of the task {' or '.join(map(repr, own.FEEDS))}"
            )
        return family_for(model.config.family).fed(model, batches=self.DRAWS_BATCHES)


def family_for(name: str) -> Family[Any, Any, Any]:
    return resolve_name(config_type(name).FAMILY)(name)


def front_end_of(model: Model) -> FrontEnd[Any, Any, Any]:
    name = model.config.family
    if not isinstance(family := family_for(name), FrontEnd):
        raise BadInput(f"{model.name} is a {name}, where an aligner or a generator is needed")
    return family


def paired(front: Model, detector: Model) -> Model:
    return front_end_of(front).paired(front, detector)


def assemble(model: Model, recipe: Recipe, stages: Iterable[Stage], **declared: Any) -> Pipeline:
    """`declared` are fields of the pipeline, but for `recorded`, of its recipe, and `maps`."""
    config = model.config
    chosen = recipe.model_dump(mode="json", exclude_defaults=True)
    maps = declared.pop("maps", {})
    pipeline = Pipeline(
        model=model.name,
        task=config.task,
        input=declared.pop("input", INPUT),
        stages=tuple(stages),
        threshold=config.threshold,
        phantom=config.phantom,
        weights_sha256=config.weights_sha256,
        recipe=config.recorded | declared.pop("recorded", {}) | chosen,
        **declared,
    )
    return framed(pipeline, recipe.frame_size, recipe.roi, maps) if recipe.frame_size else pipeline


def train_model(name: str, dataset: Dataset, folder: Path, **given: Any) -> Metrics:
    family = family_for(name)
    options = family.options(given)
    if first_in_colour(at_most(dataset.samples, LOOKED_AT)):
        note = f"The data has colour, but a {name} learns from grey, and reads only that"
        status.print(printable(note))
    line = command("train", name, data=dataset.folder, output=folder, **options.model_dump())
    return family.train(dataset, options, Run(folder, options, line, family=name))


def import_model(
    name: str, kind: str, path: Path, dataset: Dataset | None, folder: Path, **given: Any
) -> Metrics:
    """`kind` is what the command line calls this family's checkpoints."""
    family = family_for(name)
    options = family.options(given)
    refuse_foreign_files(folder)
    detector = None
    if isinstance(family, FrontEnd) and options.detector:
        detector = family.load_detector(options.detector)
    elif isinstance(family, FrontEnd) and dataset:
        raise BadInput(f"--data needs the model that a {kind} feeds. Name it with --detector.")
    model = family.read_checkpoint(path, options, refit=bool(dataset))
    model = replace(paired(model, detector) if detector else model, name=folder.resolve().name)
    thresholds = "fitted" if dataset else "the paper's"
    named = options.model_dump(exclude_defaults=True)
    origin = Origin(
        data="That of the checkpoint's authors, which ustk has not seen.",
        credit=options.credit,
        method=f"Imported, with {thresholds} thresholds" if family.REJECTS else "Imported",
        command=command(
            "import", kind, path, output=folder, data=dataset and dataset.folder, **named
        ),
        output=folder,
    )
    val = validation_for(model.config, dataset)
    return family.validate_and_save(model, origin, val, given.get("accept"))


def pair_models(
    front: Path, detector: Path, dataset: Dataset | None, folder: Path, credit: str, **given: Any
) -> Metrics:
    refuse_foreign_files(folder)
    model = load_model(front)
    family = front_end_of(model)
    family.options({"style": given.get("style")})  # which refuses it where it means nothing
    model = family.paired(model, family.load_detector(detector))
    if family.REJECTS and not dataset:
        raise BadInput(f"{model.name}'s thresholds must be fitted to its detector. Give --data.")
    model = family.with_pair_options(model, {k: v for k, v in given.items() if v is not None})
    data = dataset and dataset.folder
    origin = Origin(
        data="The cards of the two models say what each learned from.",
        credit=credit,
        method="None. The two were paired as they are",
        command=command("pair", front, detector, data=data, output=folder, **given),
        output=folder,
    )
    val = validation_for(model.config, dataset)
    return family.validate_and_save(model, origin, val, given.get("accept"))
