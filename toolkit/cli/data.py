"""ustk data."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ustk.cli.options import Json, Seed
from ustk.cli.output import print_json, say
from ustk.runtimes.errors import require

app = typer.Typer(help="Make datasets.", no_args_is_help=True)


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
