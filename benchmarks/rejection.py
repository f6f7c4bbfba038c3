"""How many frames of each public set the built-in models accept, on `test` splits.

It needs USTK_DATA, and also writes each model's figures into its card:
python benchmarks/rejection.py [MODEL...] [--work DIR]
"""

import re
from pathlib import Path
from typing import Any, cast

from harness import Row, public, run, save, ustk_json

from ustk.data.negatives import in_split, open_negatives
from ustk.data.samples import Sample
from ustk.evaluation.scoring import decisions
from ustk.families.base import paired
from ustk.families.tisa import Config as AlignerConfig
from ustk.families.tisa.stages import detector_of
from ustk.models.config import CARD, builtin_models, find_model, read_config
from ustk.models.store import Model, load_model
from ustk.runtimes.bundle import load
from ustk.tasks.registry import task_for

OWN = {  # by anatomy, the sets whose good frames are to be accepted
    "lesion": ("breast", "busi", "uclm"),
    "carotid": ("carotid", "carotid-cart", "carotid-handheld"),
    "spine": (),
    "hip": ("hip",),
}
SETS = (
    *(*OWN["lesion"], "breast-normal", *OWN["carotid"], "carotid-cross", "hip"),
    *("hc18", "psfhs", "nerve", "muscle-a", "muscle-b", "muscle-c"),
)
DEMO = "demo"  # `lesion` in OpenVINO int8, calibrated on phantoms
SECTION = """\
## Rejection

Frames that it accepts{how}, on the `test` splits of public sets.

| Set | Has what it looks for | Accepted |
|---|---|---|
{rows}
"""
HOW = {"trust": " in front of `lesion`", "ddh": " as standard"}


def past_the_veto(model: Model, samples: list[Sample]) -> list[Sample]:
    """An aligner rejects all others whatever it draws, and drawing is most of its time."""
    config = model.config
    if not (isinstance(config, AlignerConfig) and config.detector and config.detector.veto):
        return samples
    raw, veto = detector_of(cast(Any, model)).pipeline(), config.detector.veto
    return [each for each in samples if raw(each.load().frame)["uncertainty"] < veto]


def counts(name: str, work: Path) -> Row:
    model = None
    if name == DEMO:
        words = ("export", "lesion", "--target=openvino", "--precision=int8", "-o", work)
        bundle = load(ustk_json(*words)[0]["bundle"], threads=1)
        reader, task, anatomy = bundle.__call__, task_for(bundle.manifest), "lesion"
    else:
        model = load_model(find_model(name))
        model = paired(model, load_model(find_model("lesion"))) if name == "trust" else model
        pipeline = model.pipeline()
        reader, task, anatomy = pipeline.__call__, task_for(pipeline), model.config.phantom
    row = {}
    for each, samples in in_split(open_negatives([*map(public, SETS)]), "test").items():
        read = past_the_veto(model, samples) if model else samples
        accepted = sum(decisions(reader, task, read))
        row[each] = {"frames": len(samples), "accepted": accepted, "own": each in OWN[anatomy]}
    return row


def write_into_card(name: str, row: Row) -> None:
    rows = "".join(
        f"| {each} | {'yes' if c['own'] else 'no'} | "
        f"{c['accepted']} of {c['frames']} ({c['accepted'] / c['frames']:.0%}) |\n"
        for each, c in row.items()
    )
    section = SECTION.format(how=HOW.get(read_config(find_model(name)).family, ""), rows=rows)
    card = find_model(name) / CARD
    text = re.sub(
        r"(## Rejection\n.*?)?(?=## Limits\n)",
        section,
        card.read_text("utf-8"),
        count=1,
        flags=re.S,
    )
    card.write_text(text, "utf-8")


def main(names: list[str], work: Path) -> None:
    for name in names:
        save("rejection", {name: (row := counts(name, work))})
        if name != DEMO:
            write_into_card(name, row)


if __name__ == "__main__":
    run(main, [*builtin_models(), DEMO], __doc__)
