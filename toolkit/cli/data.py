"""ustk data."""

from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from ustk.cli.options import Data, Json, Seed
from ustk.cli.output import print_json, say
from ustk.data.dataset import open_dataset
from ustk.data.variants import frame_hash
from ustk.progress import track
from ustk.runtimes.errors import BadInput, require

app = typer.Typer(help="Make datasets, and find a report's frames in them.", no_args_is_help=True)


@app.command()
def synth(
    kind: Annotated[str, typer.Argument(help="lesion, carotid, spine, spine-sweep or hip.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    count: Annotated[
        int | None,
        typer.Option("--count", "-n", min=1, max=1_000_000, show_default="100 frames or 10 sweeps"),
    ] = None,
    style: Annotated[str, typer.Option(help="cart or handheld.")] = "cart",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Simulate labelled ultrasound frames."""
    require("data")
    from ustk.phantoms.synth import write_phantoms

    count = count or (10 if kind.lower().endswith("sweep") else 100)
    frames = write_phantoms(kind.lower(), output, count=count, seed=seed, styles=[style.lower()])
    if as_json:
        print_json({"data": str(output), "kind": kind, "style": style, "frames": frames})
    else:
        say(f"Wrote {frames} phantoms to {output}")


@app.command("import")
def import_set(
    layout: Annotated[
        str,
        typer.Argument(
            metavar="SET", help="breast, busi, uclm, hc18, cyprus, cubs, tisa or trust."
        ),
    ],
    source: Annotated[Path, typer.Argument(help="The publisher's download, unpacked.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    max_side: Annotated[
        int | None, typer.Option(min=32, help="Shrink larger frames to this many pixels.")
    ] = None,
    lesions_only: Annotated[
        bool, typer.Option("--lesions-only", help="Leave out the normal cases of a breast set.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Turn a public set into a dataset, with splits that keep subjects and near-copies together."""
    require("importers")
    from ustk.importers import job

    done = job.import_set(
        layout.lower(), source, output, max_side=max_side, lesions_only=lesions_only
    )
    if as_json:
        print_json(done)
        return
    for reason, count in Counter(each["reason"] for each in done["skipped"]).items():
        say(f"Left out {count}, because {reason}. --json lists them.")
    splits = ", ".join(f"{count} {split}" for split, count in done["splits"].items())
    say(f"Wrote {done['frames']} frames of {done['subjects']} subjects to {output}: {splits}")


@app.command()
def find(
    hashes: Annotated[list[str], typer.Argument(metavar="FRAME...", help="As a report names it.")],
    data: Data,
    as_json: Json = False,
) -> None:
    """Say which file each of a report's frames is."""
    files: dict[str, list[str]] = {f"frame-{h.lower().removeprefix('frame-')}": [] for h in hashes}
    # A bundle with its crop built in was gated on whole frames, and a colour bundle on colour.
    for colour, whole in product((False, True), repeat=2):
        if not all(files.values()):
            for sample in track(open_dataset(data, whole=whole).without_masks().samples, "Reading"):
                frame = replace(sample, colour=colour).load().frame
                if sample.name not in (names := files.get(frame_hash(frame), [])):
                    names.append(sample.name)
    if missing := [name for name, found in files.items() if not found]:
        raise BadInput(f"{data} does not hold {', '.join(missing)}. Is it the report's data?")
    if as_json:
        print_json(files)
    else:
        for name, found in files.items():
            say(f"{name}: {', '.join(found)}")
