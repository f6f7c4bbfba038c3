"""What `ustk train` can be told, and which families listen."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from ustk.families.config import ALIGNERS, Anatomy, Size
from ustk.runtimes.errors import BadInput
from ustk.training.run import Budget, command

ONLY_FOR = {
    "anatomy": ("segmenter", "hourglass", "classifier", *ALIGNERS),
    "phantoms": ("segmenter", "hourglass", "trust", "ddh", *ALIGNERS),
    "accept": ("segmenter", "hourglass", *ALIGNERS),
    "pretrained": ("segmenter", "hourglass", "classifier", "ddh", *ALIGNERS),
    "detector": (*ALIGNERS, "trust"),
    "backbone": ("classifier", "ddh"),
    **dict.fromkeys(("known", "simulate", "perceptual", "style_frames"), ("trust",)),
    **dict.fromkeys(
        ("from_scratch", "trunks", "select", "folds", "others", "no_stretch"), ("ddh",)
    ),
}


@dataclass(frozen=True)
class Options:
    family: str
    size: Size = "edge"
    anatomy: Anatomy | None = None
    phantoms: int = 0
    pretrained: bool = False
    detector: Path | None = None
    base: Path | None = None
    accept: float | None = None
    backbone: list[str] = field(default_factory=list)
    known: Path | None = None
    simulate: str | None = None
    perceptual: str | Path | None = None
    style_frames: int | None = None
    from_scratch: bool = False
    trunks: Literal["frozen", "tuned"] | None = None
    select: bool = False
    folds: int | None = None
    others: list[Path] = field(default_factory=list)
    no_stretch: bool = False
    credit: str = ""
    budget: Budget = field(default_factory=Budget)

    def check(self) -> None:
        for name, families in ONLY_FOR.items():
            if getattr(self, name) and self.family not in families:
                flag = f"--{name.replace('_', '-')}"
                raise BadInput(f"{flag} is for {', '.join(families)}, not for a {self.family}")
        if bool(self.base) != ((self.family, self.size) == ("controlnet", "paper")):
            raise BadInput(
                "a paper-size controlnet, and no other model, needs --base: "
                "the paper-size tisa model that it steers"
            )

    def settings(self, *names: str) -> dict[str, Any]:
        """Those that a resumed run must share, as a checkpoint stores them."""
        return {name: getattr(self, name) for name in ("family", "size", "phantoms", *names)}

    def command(self, data: Path, folder: Path) -> str:
        named = {f.name: getattr(self, f.name) for f in fields(self)}
        family, budget, _ = map(named.pop, ("family", "budget", "credit"))
        return command("train", family, data=data, output=folder, **named | asdict(budget))
