"""What `eval` draws: correlation and Bland-Altman plots, each class's Dice, and a ROC curve."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ustk.folders import new_file, refuse_foreign_file
from ustk.stats import bland_altman, show
from ustk.tasks.base import Measured

MARK = "ustk eval"
TITLES = {
    "imt_mm": ("Intima-media thickness", " (mm)"),
    "curvature_deg": ("Spinal curvature", " (°)"),
}


def plot_agreement(name: str, measured: Sequence[Measured], folder: Path) -> Path:
    title, unit = TITLES.get(name, (name, ""))
    pairs = [(value, truth) for value, truth in measured if value is not None]
    figures, (values, truths) = bland_altman(pairs), np.reshape(pairs, (-1, 2)).T

    figure = Figure((10, 4.4), layout="constrained")
    figure.suptitle(f"{title}: {len(pairs)} of {len(measured)} measured")
    scatter, differences = figure.subplots(1, 2)
    scatter.scatter(truths, values, s=16)
    scatter.axline((np.mean([m.truth for m in measured]),) * 2, slope=1, color="grey", linewidth=1)
    scatter.set(
        title=f"Correlation {show(figures['correlation'])}",
        xlabel=f"Label{unit}",
        ylabel=f"Measured{unit}",
    )
    differences.scatter((values + truths) / 2, values - truths, s=16)
    if limits := figures["limits_of_agreement"]:
        for level, style in zip((figures["bias"], *limits), ("-", "--", "--"), strict=True):
            differences.axhline(level, color="grey", linestyle=style, linewidth=1)
    differences.set(
        title=f"Bias {show(figures['bias'])}, 95% limits {show(limits)}",
        xlabel=f"Mean of the two{unit}",
        ylabel=f"Measured less label{unit}",
    )
    return _saved(figure, folder / f"{name}.png")


def plot_distributions(metric: str, scores: Mapping[str, Sequence[float]], folder: Path) -> Path:
    """A box for each class, under a point for each frame."""
    figure = Figure((6.4, 1.6 + 0.5 * len(scores)), layout="constrained")
    axes, rng = figure.subplots(), np.random.default_rng(0)
    axes.boxplot(list(scores.values()), orientation="horizontal", showfliers=False, widths=0.6)
    for row, values in enumerate(scores.values(), start=1):
        axes.scatter(values, row + rng.uniform(-0.2, 0.2, len(values)), s=8, alpha=0.5, color="C0")
    labels = [f"{name}\n{len(values)} frames" for name, values in scores.items()]
    axes.set_yticks(range(1, len(scores) + 1), labels)
    axes.set(xlim=(-0.02, 1.02), xlabel=f"{metric.capitalize()} of each frame")
    axes.invert_yaxis()
    return _saved(figure, folder / f"{metric}.png")


def plot_roc(points: Sequence[Sequence[float]], folder: Path) -> Path:
    false, true = np.transpose(points)
    figure = Figure((4.6, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot((0, 1), (0, 1), color="grey", linewidth=1)
    axes.plot(false, true)
    axes.set(
        title=f"ROC, area {np.trapezoid(true, false):.3f}",
        xlabel="1 - specificity",
        ylabel="Sensitivity",
    )
    return _saved(figure, folder / "roc.png")


def _saved(figure: Figure, path: Path) -> Path:
    refuse_foreign_file(path, MARK, "a plot of ustk eval")
    with new_file(path) as draft:
        figure.savefig(draft, dpi=120, metadata={"Software": MARK})
    return path
