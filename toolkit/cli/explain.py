"""ustk explain."""

from typing import Annotated

import typer

from ustk.cli.options import BundleFolder, Data, Device, Json, Reference, Split, Threads
from ustk.cli.output import print_json, print_table, say
from ustk.data.dataset import open_dataset
from ustk.data.samples import check_readable
from ustk.data.variants import at_most
from ustk.parity.explanation import Explanation, LayerFinding
from ustk.runtimes.errors import require
from ustk.runtimes.manifest import read_manifest, sha256


def explain(
    folder: BundleFolder,
    data: Data,
    model: Reference = None,
    split: Split = "test",
    frames: Annotated[int, typer.Option(min=1, max=1000, help="The most frames to read.")] = 16,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Find the stage and layer where a bundle, or a failed export, leaves its reference."""
    require("export")
    manifest = read_manifest(folder)
    dataset = open_dataset(data, whole=bool(manifest.input.fixed_shape))
    samples = at_most(dataset.without_masks().read_by(manifest.input).split(split), frames)
    check_readable(samples, manifest.input.fixed_shape)
    from ustk.export.loader import open_saved
    from ustk.parity import explain as study
    from ustk.parity.check_bundle import reference_for
    from ustk.parity.companion import traced_for

    # A changed file is opened all the same: finding what changed in it is the point.
    now = {name: sha256(folder / name) for name in manifest.files if (folder / name).is_file()}
    changed = [name for name, digest in now.items() if digest != manifest.files[name]]
    as_found = manifest.model_copy(update={"files": manifest.files | now})
    traced = traced_for(reference_for(manifest, model), folder)
    saved = open_saved(folder, as_found, device=device, threads=threads)
    result = study.explain(saved, traced, [sample.load().frame for sample in samples], changed)
    if as_json:
        print_json(result.model_dump())
    else:
        _print(result)


def _figure(value: float | None, digits: int = 1) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def _row(layer: LayerFinding) -> tuple[str, ...]:
    kept = "fell back to float" if layer.fell_back else "kept in float" if layer.in_float else ""
    figures = _figure(layer.snr_db), _figure(layer.own_snr_db), _figure(layer.ms, 3)
    return layer.layer, *figures, layer.arithmetic or "", kept


def _print(result: Explanation) -> None:
    for stage in result.stages:
        if len(stage.layers) > 1 and (
            stage.precision != "fp32" or stage.stage == result.worst.stage
        ):
            say(f"{stage.file} ({stage.precision})", "bold")
            print_table(("Layer", "SNR dB", "Own dB", "ms", "Ran in", ""), map(_row, stage.layers))
            say("")
    print_table(
        ("Stage", "Stored", "SNR dB", "Own dB", "ms"),
        (
            (s.stage, s.precision, _figure(s.snr_db), _figure(s.own_snr_db), _figure(s.ms, 2))
            for s in result.stages
        ),
    )
    for stage in result.stages:
        if stage.compression_snr_db is not None:
            say(f"{stage.stage}: compression alone leaves {stage.compression_snr_db} dB")
        if stage.fp16_overflow:
            say(
                f"{stage.stage}: fp16 cannot hold the values of {', '.join(stage.fp16_overflow)}",
                "red",
            )
    for name in result.changed_files:
        say(f"{name} has changed since export", "red")
    if result.note:
        say(result.note)
    worst = result.worst
    ratio = "" if worst.own_snr_db is None else f", {worst.own_snr_db} dB"
    say(
        f"Worst: {worst.layer} in stage {worst.stage} ({worst.cause}{ratio}), on {result.frames} "
        f"frames (evidence: {result.evidence})",
        "bold",
    )
