"""ustk data."""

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
