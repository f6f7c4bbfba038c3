"""The two plots of a measurement against its true values: correlation, and Bland-Altman."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ustk.folders import new_file
from ustk.runtimes.errors import BadInput
from ustk.stats import bland_altman, show
from ustk.tasks.facts import Measured

MARK = "ustk eval"
TITLES = {"imt_mm": ("Intima-media thickness", "mm"), "curvature_deg": ("Spinal curvature", "°")}


def plot_agreement(name: str, measured: Sequence[Measured], folder: Path) -> Path:
    path, (title, unit) = folder / f"{name}.png", TITLES[name]
    if path.exists() and MARK.encode() not in path.read_bytes()[:200]:
        raise BadInput(f"{path} is not a plot of ustk eval. Move it, or write elsewhere with -o.")
    pairs = [(value, truth) for value, truth in measured if value is not None]
    figures, (values, truths) = bland_altman(pairs), np.reshape(pairs, (-1, 2)).T

    figure = Figure((10, 4.4), layout="constrained")
    figure.suptitle(f"{title}: {len(pairs)} of {len(measured)} measured")
    scatter, differences = figure.subplots(1, 2)
    scatter.scatter(truths, values, s=16)
    scatter.axline((np.mean([m.truth for m in measured]),) * 2, slope=1, color="grey", linewidth=1)
    scatter.set(
        title=f"Correlation {show(figures['correlation'])}",
        xlabel=f"Label ({unit})",
        ylabel=f"Measured ({unit})",
    )
    differences.scatter((values + truths) / 2, values - truths, s=16)
    if limits := figures["limits_of_agreement"]:
        for level, style in zip((figures["bias"], *limits), ("-", "--", "--"), strict=True):
            differences.axhline(level, color="grey", linestyle=style, linewidth=1)
    differences.set(
        title=f"Bias {show(figures['bias'])}, 95% limits {show(limits)}",
        xlabel=f"Mean of the two ({unit})",
        ylabel=f"Measured less label ({unit})",
    )
    with new_file(path) as draft:
        figure.savefig(draft, dpi=120, metadata={"Software": MARK})
    return path
