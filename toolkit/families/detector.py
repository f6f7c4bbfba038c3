"""What the segmenter and the hourglass share: two stages, and learning to reject negatives."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from typing_extensions import TypeVar

from ustk.data.dataset import Dataset
from ustk.data.negatives import ERASED, in_split, open_negatives
from ustk.data.samples import Example
from ustk.data.splits import of_split
from ustk.data.variants import COUNTS, at_most
from ustk.evaluation.scoring import negative_metrics
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import ConfigT, Family, FamilyOptions, Metrics, assemble
from ustk.families.outlier_exposure import fit_rejector
from ustk.families.rejector import Doubting, Rejector, by_frame
from ustk.models.config import Augment, ModelConfig, Recipe
from ustk.models.store import Model, load_model, round_to_fp16
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.training.erasing import erased
from ustk.training.loop import Run
from ustk.training.sampling import TrainingData, read_small, shrunk

ESCAPING_SHARE = 0.02  # of a set of negatives, that may lie below the veto
FRAMES_PER_STEP = 8  # the most that a rejector reads of each sort, so that a short run stays short
FOR_OPTIMISING = ("steps", "batch", "minutes", "resume", "pretrained", "augment")


class DetectorOptions(FamilyOptions):
    base: Path | None = None
    phantoms: int = 0
    augment: Augment | None = None
    negatives: list[Path] = Field([])
    accept: float | None = None

    @property
    def erases(self) -> bool:
        return False


OptionsT = TypeVar("OptionsT", bound=DetectorOptions)


def _kind(config: ModelConfig) -> str:
    names = ", ".join(name for names in config.labels.values() for name in names)
    return f"{config.size}-size {config.phantom} {config.family}" + (names and f" of {names}")


def _base(folder: Path, config: ModelConfig, options: DetectorOptions, run: Run) -> Model[Any, Any]:
    """A trained detector, without any rejector that it had."""
    if not (options.negatives or options.erases):
        raise BadInput("--base keeps a detector as it is, and fits it to --negatives. Give some.")
    if option := next((name for name in FOR_OPTIMISING if getattr(options, name, None)), None):
        raise BadInput(f"--base keeps a detector's network as it is. Drop --{option}.")
    base: Model[Any, Any] = load_model(folder)
    if _kind(base.config) != _kind(config):
        raise BadInput(
            f"--base {base.name} is of one kind ({_kind(base.config)}), and this data and these "
            f"options ask for another ({_kind(config)}). See --size and --anatomy."
        )
    run.processes.keep_main_only()
    run.steps = base.config.steps
    base.network.rejector = None
    return run.model(base.config.but(veto=None, weights_sha256=None), base.network)


class Detector(Family[ConfigT, OptionsT]):
    OUTPUTS: ClassVar[tuple[str, ...]]  # which end in `uncertainty` and `accepted`
    REJECTS = True
    VETOES_ALL = False  # whether its veto is its threshold, whatever the negatives allow

    @abstractmethod
    def network(self, config: ConfigT) -> Any:
        """A `DetectorNetwork`, with new weights."""

    @abstractmethod
    def decoder(self, model: Model[ConfigT, Any]) -> nn.Module:
        """From a head with no doubt, and the frame, to the outputs."""

    @abstractmethod
    def configured(self, dataset: Dataset, options: OptionsT) -> ConfigT:
        """The model that this data and these options ask for."""

    @abstractmethod
    def optimized(
        self, config: ConfigT, data: TrainingData, options: OptionsT, run: Run
    ) -> nn.Module:
        """A new network, trained."""

    def build(self, config: ConfigT) -> nn.Module:
        network = self.network(config)
        if config.veto:
            network.rejector = Rejector(network.features)
        return network

    def pipeline(self, model: Model[ConfigT, Any], recipe: Recipe) -> Pipeline:
        decode = self.decoder(model)
        if model.config.veto:
            decode = Doubting(decode, model.config.threshold)
        stages = (
            Stage("network", model.network, ("frame",), ("head",)),
            Stage("decode", decode, ("head", "frame"), self.OUTPUTS, always_fp32=True),
        )
        return assemble(model, recipe, stages, outputs=self.OUTPUTS, probes=("head",))

    def train(self, dataset: Dataset, options: OptionsT, run: Run) -> Metrics:
        config = self.configured(dataset, options)
        base = options.base and _base(options.base, config, options, run)
        sets = open_negatives(options.negatives)
        negatives = {name: read_small(each) for name, each in in_split(sets, "train").items()}
        held_out = {
            name: read_small(at_most(val, COUNTS.judged))
            if (val := of_split(each, "val"))
            else [*at_most(negatives[name], COUNTS.judged)]
            for name, each in sets.items()
        }
        data = TrainingData(config, dataset, options.seed, options.phantoms)
        model: Model[Any] = base or run.model(config, self.optimized(config, data, options, run))
        if not (negatives or options.erases):
            return self.validate_and_save(model, run.origin(data.summary), data.val, options.accept)

        model = self._with_rejector(model, data, [*negatives.values()], options, run)
        model, metrics = self.validated(model, data.val, options.accept)
        if options.erases:
            rng = np.random.default_rng(options.seed)
            emptied = (erased(shrunk(s.load()), rng) for s in at_most(data.val, COUNTS.judged))
            held_out[ERASED] = [example for example in emptied if example]
        model, rates = _with_veto(model, held_out)
        if self.VETOES_ALL:
            model = model.but(veto=model.config.threshold)
        summary = data.summary
        if negatives:
            summary += f" {sum(map(len, negatives.values()))} negatives, with nothing to find."
        if options.erases:
            summary += " Labelled frames served as negatives too, with their findings erased."
        method = f"{run.steps} steps, from {run.start}, and then a rejector"
        if base:
            method = "A rejector, on the unchanged network of `--base`, which has its own data"
        return self.save(model, run.origin(summary, method), metrics | rates)

    def _with_rejector(
        self,
        model: Model[ConfigT, Any],
        data: TrainingData,
        others: Sequence[Sequence[Example]],
        options: OptionsT,
        run: Run,
    ) -> Model[ConfigT, Any]:
        network, decode, device = model.network, self.decoder(model), run.processes.device

        @torch.no_grad()
        def look(frames: Tensor) -> tuple[Tensor, Tensor]:
            with run.processes.autocast():
                head, features = network.look(frames.to(device))
            cells = by_frame(network.cells([maps.float() for maps in features]), len(frames))
            # One at a time, as a decoder of several classes needs.
            pairs = zip(head.float().cpu().split(1), frames.split(1), strict=True)
            return cells.cpu(), torch.cat([decode(*pair)[-2] for pair in pairs])

        real = [shrunk(example) for example in data.real if not example.is_negative]
        if not real:
            raise BadInput("no frame of the train split has anything to find, so none is to accept")
        count = COUNTS.rejector
        network.to(device, memory_format=torch.channels_last)
        rejector = fit_rejector(
            look,
            real,
            [example for example in data.phantoms if not example.is_negative],
            others,
            erase=options.erases,
            count=count if options.base else min(count, FRAMES_PER_STEP * run.steps),
            seed=options.seed,
        )
        network.to("cpu", memory_format=torch.contiguous_format)
        round_to_fp16(rejector)
        network.rejector = rejector.eval()
        return model.but(veto=1)  # until it is fitted: it says that there is a rejector


def _with_veto(model: Model, negatives: dict[str, list[Example]]) -> tuple[Model, Metrics]:
    """The veto is as far above the threshold as these frames allow. Also how many are accepted."""
    pipeline, threshold = model.pipeline(), model.config.threshold
    uncertainties = {
        name: np.array([pipeline(e.frame)["uncertainty"].item() for e in track(each, "Evaluating")])
        for name, each in negatives.items()
        if each
    }
    least = min((np.quantile(each, ESCAPING_SHARE) for each in uncertainties.values()), default=0)
    accepted = {name: [*(each < threshold)] for name, each in uncertainties.items()}
    return model.but(veto=max(float(least), threshold)), negative_metrics(accepted)
