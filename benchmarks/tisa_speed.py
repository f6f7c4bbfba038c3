"""The aligners in OpenVINO int8, and `tisa-lesion` against its full sampler and the paper's.

Run it on an idle machine: python benchmarks/tisa_speed.py [BUNDLES]
BUNDLES is a folder that holds their exports already, to save making them.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import commands
import torch

import ustk
from ustk.families.config import Recipe
from ustk.families.tisa.paper import PaperDenoiser
from ustk.models.config import find_model
from ustk.models.store import load_model
from ustk.runtimes.host import cpu_name, usable_cores
from ustk.runtimes.selftest import golden_frames
from ustk.runtimes.timing import Runner, race

DETECTORS, PAPER_CALLS = ("carotid", "lesion", "spine"), 900
FULL, PAPER = "tisa-lesion, full sampler in PyTorch", "paper size, one timed call x 900, untrained"
GOALS = {FULL: 100, PAPER: 20_000}


def main(folder: Path) -> None:
    runners: dict[str, Runner] = {}
    for name in (front + read for front in ("", "tisa-") for read in DETECTORS):
        bundle = folder / f"{name}-openvino-int8"
        if not bundle.exists():
            commands.ustk("export", name, "--target=openvino", "--precision=int8", "-o", folder)
        runners[name] = ustk.load(bundle)
    frames = list(golden_frames(ustk.load(folder / "tisa-lesion-openvino-int8")))[:-1]
    model, denoiser = load_model(find_model("tisa-lesion")), PaperDenoiser().eval()
    runners["tisa-lesion, the same steps in PyTorch"] = model.pipeline()

    @torch.inference_mode()
    def paper_call(_: object) -> object:
        return denoiser(torch.randn(1, 1, 256, 256), denoiser.embed(torch.tensor([100])), None)

    slow: dict[str, Runner] = {FULL: model.pipeline(Recipe(steps="full")), PAPER: paper_call}
    rounds = [
        race(runners, frames, rounds=2, count=20) | race(slow, frames, rounds=1, count=1)
        for _ in range(5)
    ]
    times = {name: sorted(times[name] for times in rounds)[2] for name in rounds[0]}
    times[PAPER] *= PAPER_CALLS

    print(f"{cpu_name()}, {usable_cores()} cores. Median ms, and times that of tisa-lesion:")
    for name, ms in times.items():
        print(f"{name:48}{ms:12,.1f}{ms / times['tisa-lesion']:12,.2f}")
    sys.exit(any(times[name] < goal * times["tisa-lesion"] for name, goal in GOALS.items()))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
