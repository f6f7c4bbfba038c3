"""The page's charts: every bundle beside the others, and one model's latency against agreement."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle
from operator import itemgetter
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from ustk.parity.report import Compression, GateCheck
from ustk.progress import printable
from ustk.reporting.rows import Row
from ustk.tasks.registry import metric_of

# Okabe and Ito's, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
MARKERS = {"fp32": "o", "fp16": "s", "int8": "^"}
VERDICTS = {"passed": COLOURS[2], "caveats": COLOURS[1], "failed": COLOURS[4]}
WIDTH = 4.8  # inches, at which a phone can still read it
LONGEST_LABEL, LONGEST_NAME = 60, 30
MOST_BARS, MOST_USED = 100, 4.0
# Users' names stay text, and the browser's fonts draw them.
STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}


@contextmanager
def _figure(height: float) -> Iterator[Figure]:
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((WIDTH, height), layout="constrained")


def _svg(figure: Figure) -> bytes:
    figure.savefig(svg := BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()


def _used(check: GateCheck, value: float | None) -> float:
    """The share of the error that the default limit allows, which puts all metrics on one axis."""
    metric = metric_of(check.name)
    allowed = metric.error(check.limit if check.default is None else check.default)
    return MOST_USED if value is None else min(metric.error(value) / (allowed or 1e-12), MOST_USED)


def bundles_chart(rows: Sequence[Row]) -> bytes | None:
    """An SVG of each bundle at the worst of its gates, beside its least latency if any is timed."""
    bars = []
    for row in rows:
        if checks := [check for gate in row.gates if (check := gate.agreement)]:
            bars.append((row, max(checks, key=lambda check: _used(check, check.value))))
    if not (bars := bars[:MOST_BARS]):
        return None
    timed = any(row.timings for row, _ in bars)
    with _figure(1.2 + 0.36 * len(bars)) as figure:
        widths = [2, 1] if timed else [1]
        panels = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0]
        for place, (row, check) in enumerate(bars):
            colour = VERDICTS["failed" if row.failed else "caveats" if row.caveats else "passed"]
            used = _used(check, check.value)
            panels[0].barh(place, used, 0.6, color=colour)
            if check.bound is not None:
                ends = used, _used(check, check.bound)
                panels[0].plot(ends, (place, place), "k-|", markevery=[1], linewidth=1)
            if row.timings:
                ms = min(timing.p50_ms for timing in row.timings)
                panels[1].bar_label(panels[1].barh(place, ms, 0.6, color="grey"), fmt=" %.3g")
        labels = [
            f"{printable(row.bundle.name)[-LONGEST_NAME:]}\n{printable(check.name)[:LONGEST_NAME]}"
            for row, check in bars
        ]
        panels[0].set_yticks(range(len(bars)), labels, fontsize=8)
        panels[0].axvline(1, color="grey", linestyle="--", linewidth=1)
        panels[0].set(xlabel="Error ÷ default limit", xlim=(0, None), ylim=(len(bars) - 0.5, -0.5))
        if timed:
            panels[1].set(xlabel="Least p50 (ms)", xticks=[])
            panels[1].set_xlim(0, 1.5 * panels[1].get_xlim()[1])
        keys = [Line2D([], [], color=colour, linewidth=5) for colour in VERDICTS.values()]
        keys.append(Line2D([], [], color="black", marker="|", linewidth=1))
        names = ["passed", "with caveats", "failed", "bound"]
        figure.legend(keys, names, loc="outside upper center", ncols=4, frameon=False)
        return _svg(figure)


def compression_chart(compression: Compression) -> bytes | None:
    """An SVG of each network that was tried on `val`. One that was not timed goes by its work."""
    points = [(p.speed_up or 1 / max(p.work, 1e-4), p.agreement, p) for p in compression.curve]
    if (
        len(known := sorted(((x, y, p) for x, y, p in points if y is not None), key=itemgetter(0)))
        < 2
    ):
        return None
    first = known[0][2]
    with _figure(3.3) as figure:
        axes = figure.subplots()
        axes.plot([x for x, _, _ in known], [y for _, y, _ in known], color="grey", linewidth=1)
        styles = {
            "chosen": ("*", VERDICTS["passed"], 14),
            "met the limits": ("o", COLOURS[0], 7),
            "missed a limit": ("X", VERDICTS["failed"], 8),
        }
        drawn = {}
        for x, y, point in known:
            name = (
                "missed a limit" if point.missed else "chosen" if point.chosen else "met the limits"
            )
            marker, colour, size = styles[name]
            [drawn[name]] = axes.plot(x, y, marker, color=colour, markersize=size)
        if first.limit is not None:
            axes.axhline(first.limit, color="grey", linestyle="--", linewidth=1)
        across = "Times the speed" if first.speed_up else "Times less work (not timed)"
        metric = printable(first.metric or "")[:LONGEST_NAME]
        axes.set(xlabel=across, ylabel=f"{metric} on val (dashed: needed)")
        axes.margins(0.08)
        axes.grid(alpha=0.25)
        figure.legend(drawn.values(), drawn, loc="outside upper center", ncols=3, frameon=False)
        return _svg(figure)


def latency_chart(rows: Sequence[Row]) -> bytes | None:
    """An SVG of each timed bundle at the worst of its gates, or None if none has both."""
    points = []
    for row in rows:
        checks = [c for gate in row.gates if (c := gate.agreement) and c.value is not None]
        if worst := min(checks, key=lambda check: check.value or 0, default=None):
            points += [(timing, worst) for timing in row.timings]
    if not points:
        return None
    series = dict.fromkeys((timing.target, timing.conditions) for timing, _ in points)
    colours = dict(zip(series, cycle(COLOURS)))
    with _figure(3.3 + 0.19 * len(series)) as figure:
        axes = figure.subplots()
        for timing, check in points:
            colour = colours[timing.target, timing.conditions]
            marker = MARKERS.get(timing.precision, "x")
            axes.plot(
                timing.p50_ms, check.value or 0, marker, color=colour, markersize=7, alpha=0.85
            )
        for limit in {check.limit for _, check in points}:
            axes.axhline(limit, color="grey", linestyle="--", linewidth=1)
        times = [timing.p50_ms for timing, _ in points]
        names = " or ".join(dict.fromkeys(printable(check.name) for _, check in points))
        axes.set(xscale="log", xlim=(min(times) / 1.5, max(times) * 1.5))
        axes.set(xlabel="Median latency (ms)", ylabel=f"{names} (dashed: its limit)")
        levels = [level for _, check in points for level in (check.value or 0, check.limit)]
        margin = 0.1 * (max(levels) - min(levels)) or 0.01
        axes.set(ylim=(min(levels) - margin, max(levels) + margin))
        wide = max(times) > 30 * min(times)
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if wide else (1, 2, 3, 5, 7)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.25)

        used = [name for name in MARKERS if any(t.precision == name for t, _ in points)]
        shapes = [Line2D([], [], color="grey", marker=MARKERS[name], linestyle="") for name in used]
        figure.legend(shapes, used, loc="outside upper center", ncols=3, frameon=False)
        lines = [Line2D([], [], color=colour, linewidth=5) for colour in colours.values()]
        labels = [printable(" on ".join(each))[:LONGEST_LABEL] for each in colours]
        figure.legend(lines, labels, loc="outside lower left", frameon=False)
        return _svg(figure)
