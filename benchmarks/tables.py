"""Fill the marked tables of docs/benchmarks.md, and draw its chart, from results/*.json alone.

python benchmarks/tables.py
A mark names a results file and a table. That table is left as it is if the file is missing.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from string import Formatter
from typing import Any

from harness import BEST, EAGER, OTHER_SETS, OURS, RESULTS, Row
from harness.compressed import CASES, MAGNITUDE, Case

PAGE = Path(__file__).parents[1] / "docs/benchmarks.md"
MARKED = re.compile(r"(<!--([\w-]+)\.json:([\w-]+)-->\n).*?(<!--end-->)", re.S)

Rows = dict[str, Row]
Cells = Iterator[tuple[str, dict[str, str]]]  # each row's name, and its text by column


class Figures(Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        """A list is an interval."""
        return " to ".join(format(v, spec) for v in (value if isinstance(value, list) else [value]))


def text(template: str, row: Row) -> str:
    try:
        return Figures().format(template, **{k: v for k, v in row.items() if v is not None})
    except KeyError:  # a figure may stand without its interval
        return text(template.rpartition(" (")[0], row)


def plain(columns: str, rows: Rows) -> Cells:
    """`columns` is TITLE=TEMPLATE|..., and only a row that fills the first of them is shown."""
    templates = dict(column.split("=") for column in columns.split("|"))
    for name, row in rows.items():
        cells = {title: text(template, row) for title, template in templates.items()}
        if next(iter(cells.values())):
            yield name, cells


def timed(models: Rows) -> Rows:
    return {model: tools for model, tools in models.items() if model not in OTHER_SETS}


def speed(models: Rows) -> Cells:
    for model, tools in timed(models).items():
        cells = {
            tool: f"~~{row['ms']:.2f}~~" if row.get("missed") else f"{row['ms']:.2f}"
            for tool, row in tools.items()
        }
        stock = (row for tool, row in tools.items() if tool not in OURS and not row.get("missed"))
        ratio = min(row["ms"] for row in stock) / tools[BEST]["ms"]
        yield model, cells | {"Against best stock": f"**{ratio:.2f}**"}


def tails(models: Rows) -> Cells:
    for model, tools in timed(models).items():
        yield (
            model,
            {t: text("{p95_ms:.1f}", r) + text("/{slowest_ms:.1f}", r) for t, r in tools.items()},
        )


def alignment(models: Rows) -> Cells:
    for model, tools in models.items():
        if model.startswith("tisa-") and (detector := models.get(model.removeprefix("tisa-"))):
            usual, slowest = (tools[BEST][k] / detector[BEST]["ms"] for k in ("ms", "slowest_ms"))
            yield model, {"Times its detector's": f"{usual:.1f}", "Slowest path": f"{slowest:.1f}"}


def runner(models: Rows) -> Cells:
    rows = {
        model: tools[BEST]
        | tools[BEST].get("around", {})
        | {"nncf_s": tools["NNCF tuned"]["export_s"]}
        for model, tools in models.items()
    }
    return plain(
        "Runner={runner:.1%}|Resize={resize:.1%}|Streams={lanes:.2f}|First load, ms={first_ms:.0f}"
        "|Cached load, ms={again_ms:.0f}|Memory, MB={memory_mb:.0f}|Size, MB={size_mb:.1f}"
        "|Export, s={export_s:.0f}|NNCF tuned, s={nncf_s:.0f}",
        rows,
    )


def agreement(models: Rows) -> Cells:
    def cell(row: Row) -> str:
        value: Any = row.get("agreement", row["snr_db"])
        figure = f"{value:.0f}dB" if value > 1 or "agreement" not in row else f"{value:.4f}"
        return f"{figure} **fails {','.join(row['missed'])}**" if row.get("missed") else figure

    for model, tools in models.items():
        cells = {tool: cell(row) for tool, row in tools.items() if tool != EAGER}
        if model in OTHER_SETS:
            least = min(1 - row["agreement"] for tool, row in tools.items() if tool not in OURS)
            cells["Of NNCF's disagreement"] = f"{(1 - tools[BEST]['agreement']) / least:.2f}"
        yield model, cells


def paper_size(rows: Rows) -> Cells:
    table: dict[str, dict[str, str]] = {}
    for name, row in rows.items():
        family, target, precision = name.split()
        cells = table.setdefault(f"{family} {precision}", {"Parameters": f"{row['parameters']:,}"})
        cells[f"{target}, {row['evidence']}"] = f"{max(row['errors'].values()):.1e}"
    yield from table.items()


def faults(rows: Rows) -> Cells:
    titles = {
        "gross": "Made a frame grossly wrong",
        "gate": "The gate failed",
        "escaped": "Gross, and passed",
        "mean_only": "A mean-only gate failed",
        "labels_only": "A label gate failed",
    }
    models: dict[str, list[Row]] = {}
    for name, row in rows.items():
        escaped = row["gross"] and not row["gate"]
        models.setdefault(name.partition(": ")[2], []).append(row | {"escaped": escaped})
    for fault, own in models.items():
        yield fault, {title: str(sum(row[key] for row in own)) for key, title in titles.items()}


def bounds(rows: Rows) -> Cells:
    for name, row in rows.items():
        yield name, {f"{subjects} subjects": f"{held:.1%}" for subjects, held in row.items()}


def in_contest(rows: Rows) -> Iterator[tuple[Case, Row, Row, Row]]:
    """Each case, with its compressed bundle, its plain one, and the stock tool's fastest."""
    for name, case in CASES.items():
        if name in rows and not case.others:
            ours, plain, *stock = (rows[name][tool] for tool in case.tools if tool != MAGNITUDE)
            yield case, ours, plain, min(stock, key=lambda row: row["ms"])


def timed_at(row: Row) -> str:
    fails = f" **fails {', '.join(row['missed'])}**" if row["missed"] else ""
    return f"{row['ms']:.2f} ({row['agreement']:.{4 if row['agreement'] <= 1 else 1}f}){fails}"


def compression(rows: Rows) -> Cells:
    for case, ours, plain, stock in in_contest(rows):
        cells = {"Stock int8": stock, "ustk int8": plain, "`--compress`": ours}
        if MAGNITUDE in case.tools and MAGNITUDE in rows[case.network]:
            cells[MAGNITUDE] = rows[case.network][MAGNITUDE]
        yield (
            case.title,
            {title: timed_at(row) for title, row in cells.items()}
            | {
                "Against stock": f"**{stock['ms'] / ours['ms']:.2f}**",
                "Work left": f"{ours['work']:.0%}",
                "Export, CPU s": f"{ours['export_s']:.0f}",
                "Memory, MB": f"{ours['memory_mb']:.0f}",
            },
        )


def scanners(rows: Rows) -> Cells:
    for name, case in CASES.items():
        for tool in case.tools[::-1] if case.others and name in rows else ():
            row = rows[name][tool]
            sets = {f"`{case.data}`, its own": row} | {
                f"`{n}`": row["others"][n] for n in case.others
            }
            yield (
                tool,
                {"ms": f"{row['ms']:.2f}"}
                | {
                    title: f"{each['agreement']:.4f}{' **fails**' if each['missed'] else ''}"
                    for title, each in sets.items()
                },
            )


def verdict(row: Row) -> str:
    figure = text("{agreement:.3f} ({int8_share:.0%})", row)
    return figure if row["passed"] else f"{figure} **fails {', '.join(row['missed'])}**"


def own_gate(models: Rows) -> Cells:
    for model, cells in models.items():
        metric = next(row["metric"] for row in cells.values() if row.get("metric"))
        own = {cell: verdict(row) for cell, row in cells.items()}
        yield model, {"Agreement": f"`{metric.partition('.')[0]}`"} | own


def own_speed(models: Rows) -> Cells:
    for model, cells in models.items():
        times = {
            cell: text("{ms:.2f}" if row["passed"] else "~~{ms:.2f}~~", row)
            for cell, row in cells.items()
            if row.get("evidence") == "executed"
        }
        ours, stock = cells["openvino int8"].get("ms"), cells["NNCF tuned"]["ms"]
        yield model, times | {"Against NNCF": f"{stock / ours:.2f}" if ours else ""}


def rejection(models: Rows) -> Cells:
    for name, first in next(iter(models.values())).items():
        shares = ((model, sets[name]) for model, sets in models.items())
        yield (
            f"{name} ({first['frames']})",
            {
                m: ("**{:.0%}**" if c["own"] else "{:.0%}").format(c["accepted"] / c["frames"])
                for m, c in shares
            },
        )


def gaps(precision: str, groups: Rows) -> Cells:
    """The frozen detector's Dice, and what each method gains on it."""
    for title, methods in groups.items():
        (frozen, alone), *others = ((name, row[precision]) for name, row in methods.items())
        gains = {name: text(interval("gain", "+.1f"), row) for name, row in others}
        yield title, {frozen: text(interval("dice", ".1f"), alone)} | gains


def seeds(groups: Rows) -> Cells:
    return plain(
        "Dice={dice:.1f}|Gain, by seed={by_seed}|Accepted={accepted:.0f}%"
        f"|Over no denoiser={interval('over_twin', '+.1f')}",
        {
            name: row["pytorch"]
            | {"by_seed": ", ".join(f"{gain:+.1f}" for gain in row["pytorch"]["gain_by_seed"])}
            for name, row in groups["Muscle, mean"].items()
        },
    )


def interval(key: str, spec: str = ".3f") -> str:
    return f"{{{key}:{spec}}} ({{{key}_interval:{spec}}})"


DICE_GAIN = f"Dice gain={interval('dice_gain', '+.1f')}"
COLUMNS = {
    "cpp": "p50, ms={python_p50_ms:.2f}/{cpp_p50_ms:.2f}|Load, ms={python_load_ms:.0f}/"
    "{cpp_load_ms:.0f}|Memory, MB={python_peak_memory_mb:.0f}/{cpp_peak_memory_mb:.0f}",
    "kotlin": "Kotlin, ms={kotlin_ms:.3f}|C, ms={c_ms:.3f}|Ratio=**{ratio:.3f}**",
    "false-alarms": "Passed={passed} of {seeds}|Least agreement={metric} {agreement:.4g}"
    "|Tightest={tightest} {used:.0%}",
    "students": "NNCF, ms={nncf_ms:.2f}|Student, ms={ms:.2f}|Speed-up=**{ratio:.1f}**"
    "|Teacher's Dice={a:.3f}|Student's={b:.3f}|Points (95% bound)={difference:+.2f} ({bound:+.2f})",
    "student-sets": "breast={by_set[breast]:+.1f}|busi={by_set[busi]:+.1f}|uclm={by_set[uclm]:+.1f}"
    "|Dice with the teacher={agreement:.3f}|int8 with its float={int8_agreement:.3f}"
    "|`compare` passes={compare_passed}|Minutes of one core={minutes:.0f}",
    "self-test": "Zeroed={filters}|Caught={caught}",
    "demo": f"Frames={{frames}}|Dice={interval('dice')}|Accepted={{accepted:.0%}}|Dice of accepted="
    "{dice_of_accepted:.3f}|Uncertainty against Dice={uncertainty_dice_correlation:.2f}",
    "tisa-lesion": f"Dice={{dice:.3f}}|{DICE_GAIN}|Accepted={{accepted:.0%}}",
    "twins": "Detector={detector:.3f}|No denoiser={twin:.3f}|Aligner={aligner:.3f}"
    f"|Over no denoiser={interval('gain', '+.1f')}"
    "|Accepted by each={accepted[0]:.0%}, {accepted[1]:.0%}, {accepted[2]:.0%}",
    "steps": "Frames={frames}|One DDIM step={one_step:.3f}|Full sampler={full:.3f}",
    "carotid": "Dice={dice:.3f}|Thickness error, mm={imt_mm_mean_error:.3f}|Correlation="
    "{imt_mm_correlation:.2f}|Bias (95% limits)={imt_mm_bias:.3f} "
    "({imt_mm_limits_of_agreement:.3f})|Handheld accepted={handheld:.0%}",
    "spine": "F1={f1:.3f}|Accuracy={accuracy:.3f}|Recall={recall:.3f}|Error, mm={mean_error_mm:.2f}"
    "|Accepted={accepted:.0%}|Angle error (95% limits)={curvature_deg_mean_error:.2f}° "
    "({curvature_deg_limits_of_agreement:.2f})",
    "trust": f"lesion={{lesion:.3f}}|After trust={{trust:.3f}}|{DICE_GAIN}"
    "|Accepted={accepted[0]:.0%} → {accepted[1]:.0%}",
    "trust-styles": "Dice={own:.3f}|Matching alone={matched:.3f}|1 centre={one:.3f}|All tokens="
    "{all:.3f}|Third scanner's={third:.3f}|Grey levels from it={greys[0]:.1f} → {greys[1]:.1f}"
    "|Features from it={features[0]:.3f} → {features[1]:.3f}",
    "ddh": f"Frames={{frames}}|AUC={interval('auc', '.2f')}|Accuracy={{accuracy:.2f}}|Sensitivity="
    "{sensitivity:.2f}|Specificity={specificity:.2f}|Kappa={ilium_kappa:.2f}/{labrum_kappa:.2f}/"
    "{triradiate_kappa:.2f}/{femoral_head_kappa:.2f}/{gross_kappa:.2f}|Standard={called_standard}",
}
TABLES: dict[str, Callable[[Rows], Cells]] = {
    **{name: partial(plain, columns) for name, columns in COLUMNS.items()},
    **{table.__name__: table for table in (faults, bounds, own_gate, own_speed)},
    **{table.__name__: table for table in (rejection, compression, scanners, seeds)},
    **{f"gaps-{precision}": partial(gaps, precision) for precision in ("pytorch", "int8")},
    **{table.__name__: table for table in (speed, tails, alignment, runner, agreement, paper_size)},
}


def markdown(table: str, document: Row) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"|{'|'.join(cells)}|\n"

    rows = dict(TABLES[table](document.get("models") or document["rows"]))
    titles = list(dict.fromkeys(title for cells in rows.values() for title in cells))
    body = (line([name, *(cells.get(t, "") for t in titles)]) for name, cells in rows.items())
    head = line([text("*ustk {version}*", document), *titles]) + line("-" * (len(titles) + 1))
    cores = "1 core" if document["cores"] == 1 else f"{document['cores']} cores"
    return f"{head}{''.join(body)}\n*{document['processor']}, {cores}*\n"


def filled(page: str, results: Path = RESULTS) -> str:
    def fill(mark: re.Match[str]) -> str:
        if not (path := results / f"{mark[2]}.json").exists():
            return mark[0]
        return f"{mark[1]}\n{markdown(mark[3], json.loads(path.read_text()))}{mark[4]}"

    return MARKED.sub(fill, page)


def draw(models: Rows, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((11, 5.4), layout="constrained")
    panels = figure.subplots(2, -(-len(models) // 2), sharex=True, sharey=True, squeeze=False)
    for axes, (model, tools) in zip(panels.flat, models.items(), strict=False):
        for tool, row in list(tools.items())[1:]:  # the first is PyTorch
            style: Row = {"color": "#0072b2" if tool in OURS else "#a0a0a0"}
            if row.get("missed"):
                style = {"color": "white", "edgecolor": "#d55e00", "hatch": "///"}
            bars = axes.barh(tool, tools[EAGER]["ms"] / row["ms"], **style)
            axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
        axes.set_title(model if "missed" in tools[BEST] else f"{model} (untrained)", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.margins(x=0.2)
    panels[0, 0].invert_yaxis()
    figure.supxlabel("Times as fast as PyTorch eager, with VNNI. A hatched bar fails the gate.")
    figure.savefig(path, dpi=100)


def draw_compression(rows: Rows, path: Path) -> None:
    from matplotlib.figure import Figure

    contests = [each for each in in_contest(rows) if "NNCF tuned" in each[0].tools]
    figure = Figure((8, 1.1 + 0.52 * len(contests)), layout="constrained")
    axes = figure.subplots()
    for place, (_, ours, _, stock) in enumerate(contests):
        for row, offset, colour in ((stock, -0.2, "#a0a0a0"), (ours, 0.2, "#0072b2")):
            style: Row = {"color": "white", "edgecolor": colour, "hatch": "///"}
            ratio = stock["ms"] / row["ms"]
            bar = axes.barh(
                place + offset, ratio, 0.38, **style if row["missed"] else {"color": colour}
            )
            gain = f"{ratio:.2f}\u00d7, " if row is ours else ""
            label = f"{gain}{row['ms']:.1f} ms, agreement {row['agreement']:.3f}"
            axes.bar_label(bar, [label], padding=3, fontsize=8)
    axes.set_yticks(range(len(contests)), [case.title.strip("`") for case, *_ in contests])
    axes.invert_yaxis()
    axes.margins(x=0.42)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title("ustk --compress (blue) against NNCF's int8 (grey), in OpenVINO", fontsize=11)
    axes.set_xlabel("Times NNCF's speed, on one core. A hatched bar fails the gate.")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text("utf-8")), "utf-8")
    if (peers := RESULTS / "peers-vnni.json").exists():
        draw(timed(json.loads(peers.read_text())["models"]), PAGE.with_name("peers.png"))
    if (compressed := RESULTS / "compression.json").exists():
        draw_compression(
            json.loads(compressed.read_text())["rows"], PAGE.with_name("compression.png")
        )
