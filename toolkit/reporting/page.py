"""One HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.metadata import version
from io import BytesIO
from itertools import groupby
from pathlib import Path, PureWindowsPath

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from ustk.folders import new_file, refuse_foreign_file
from ustk.parity.limits import agreement_of
from ustk.parity.report import TILE, shortfalls
from ustk.progress import printable
from ustk.reporting.chart import bundles_chart, compression_chart, latency_chart
from ustk.reporting.rows import Gate, Score, rows_of
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import NOTICE, sha256
from ustk.runtimes.results import Result

MARK = '<meta name="generator" content="ustk report">'


def check_page_path(path: Path) -> None:
    refuse_foreign_file(path, MARK, "a page of ustk report")


def _uri(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def _sheet_of(gate: Gate) -> Path | None:
    """Beside its report, or where it was written. Another run's is never taken for it."""
    if gate.pictures is None or gate.found_in is None:
        return None
    places = gate.found_in / PureWindowsPath(gate.pictures.file).name, Path(gate.pictures.file)
    return next((p for p in places if p.is_file() and sha256(p) == gate.pictures.sha256), None)


def _tiles(gate: Gate) -> list[list[str]]:
    """The three pictures of each worst frame, or none."""
    if (path := _sheet_of(gate)) is None:
        return []
    with Image.open(path) as sheet:
        if sheet.size != (3 * TILE, len(gate.worst) * TILE):
            raise BadInput(f"{path} is not a sheet of {len(gate.worst)} frames")

        def tile(left: int, top: int) -> str:
            picture = sheet.crop((left, top, left + TILE, top + TILE)).convert("RGB")
            picture.save(jpeg := BytesIO(), "JPEG", quality=85, subsampling=0)
            return _uri(jpeg.getvalue(), "jpeg")

        lefts, tops = (range(0, side, TILE) for side in sheet.size)
        return [[tile(left, top) for left in lefts] for top in tops]


def write_page(results: Sequence[Result], path: Path, *, pictures: bool) -> None:
    rows = rows_of(results)
    by_model = groupby(rows, key=lambda row: row.bundle.model)
    charts = {model: latency_chart(list(own)) for model, own in by_model}
    gates = [
        (row, gate, _tiles(gate) if pictures else [])
        for row in sorted(rows, key=lambda row: not row.failed)
        for gate in row.gates
    ]
    curves = [
        (row.bundle.name, gate.compression, _uri(svg, "svg+xml"))
        for row, gate, _ in gates
        if gate.compression and (svg := compression_chart(gate.compression))
    ]
    templates = Environment(
        loader=PackageLoader("ustk.reporting", ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html").render(
        rows=rows,
        gates=gates,
        curves=curves,
        charts={model: _uri(each, "svg+xml") for model, each in charts.items() if each},
        overview=(svg := bundles_chart(rows)) and _uri(svg, "svg+xml"),
        scores=[result for result in results if isinstance(result, Score)],
        shows_scans=any(tiles and gate.data != "phantoms" for _, gate, tiles in gates),
        agreement_of=agreement_of,
        shortfalls=shortfalls,
        notice=NOTICE,
        version=version("ustk"),
    )
    with new_file(path) as draft:
        draft.write_text(page, encoding="utf-8")
