"""The results of `peers.py`, as Markdown and as a chart."""

from pathlib import Path
from typing import Any

from entrants import EAGER, OURS, UNTRAINED
from matplotlib.figure import Figure

ORDER = (
    EAGER,
    "ONNX Runtime fp32",
    "quantize_static",
    "ustk onnx",
    "OpenVINO fp32",
    "NNCF",
    "NNCF accuracy control",
    "ustk openvino",
)
AGREEMENTS = ("mask_dice", "presence", "psnr_db", "members")
HEADER = (
    "Tool",
    "ms",
    "Speed-up",
    "Of peak",
    "Memory MB",
    "Size MB",
    "Export s",
    "Agreement",
    "Flips",
    "Gate",
)

Results = dict[str, dict[str, dict[str, Any]]]


def _fidelity(model: str, row: dict[str, Any]) -> list[str]:
    if model in UNTRAINED:
        return [f"{row['snr_db']:.0f} dB", "", "untrained"]
    checks = row["report"]["checks"]

    def values(*names: str) -> list[float]:
        return [check["value"] or 0 for check in checks if check["name"].startswith(names)]

    missed = dict.fromkeys(check["name"].split()[0] for check in checks if not check["passed"])
    worst, flips = min(values(*AGREEMENTS)), values("flips")
    return [
        f"{worst:.0f} dB" if worst > 1 else f"{worst:.3f}",
        f"{max(flips):.1%}" if flips else "",
        f"**fails** {', '.join(missed)}" if missed else "passes",
    ]


def print_results(results: Results) -> None:
    for model, rows in results.items():
        print(f"\n### `{model}` (peak {rows[EAGER]['peak_gmacs']:.0f} GMAC/s)\n")
        print(f"| {' | '.join(HEADER)} |\n{'|---' * len(HEADER)}|")
        for tool in ORDER:
            row = rows[tool]
            cells = [f"**{tool}**" if tool in OURS else tool, f"{row['ms']:.2f}"]
            cells += [f"{rows[EAGER]['ms'] / row['ms']:.1f}", f"{row['peak_share']:.0%}"]
            cells.append(f"{row['memory_mb']:.0f}")
            if tool != EAGER:
                cells += [f"{row['size_mb']:.1f}", f"{row['export_s']:.0f}", *_fidelity(model, row)]
            print(f"| {' | '.join(cells + [''] * (len(HEADER) - len(cells)))} |")
    _print_runner(results)


def _print_runner(results: Results) -> None:
    print("\n| Model | Runner | Resize | `--throughput` | First load, ms | Cached load, ms |")
    print("|---" * 6 + "|")
    for model, rows in results.items():
        if facts := rows["ustk openvino"].get("around"):
            cells = "{runner:.1%} | {resize:.0%} | {lanes:.2f} | {first_ms:.0f} | {again_ms:.0f}"
            print(f"| `{model}` | {cells.format(**facts)} |")


def save_chart(results: Results, path: Path) -> None:
    figure, tools = Figure((11, 5.4), layout="constrained"), ORDER[1:]
    panels = figure.subplots(2, -(-len(results) // 2), sharex=True, sharey=True, squeeze=False)
    for axes, (model, rows) in zip(panels.flat, results.items(), strict=False):
        for tool in tools:
            fails = model not in UNTRAINED and not rows[tool]["report"]["passed"]
            colour = "white" if fails else "#0072b2" if tool in OURS else "#a0a0a0"
            speed = rows[EAGER]["ms"] / rows[tool]["ms"]
            bars = axes.barh(
                tool,
                speed,
                color=colour,
                edgecolor="#d55e00" if fails else "none",
                hatch="///" * fails,
            )
            axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
        axes.set_title(model + " (untrained)" * (model in UNTRAINED), fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.margins(x=0.15)
    panels[0, 0].invert_yaxis()
    figure.supxlabel(
        "Times as fast as PyTorch eager. A hatched bar fails the parity gate.", fontsize=10
    )
    figure.savefig(path, dpi=100)
