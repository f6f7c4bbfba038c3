"""The command line. Each command imports its heavy libraries when it runs."""

import signal
from typing import Any

import typer
from typer.core import TyperGroup

from ustk.cli import ci, compare, data, deploy, device, explain, importing, models, train
from ustk.cli.output import complain
from ustk.runtimes.errors import BadInput, UstkError


class Commands(TyperGroup):
    """Turns the failures that a user can mend into one line and an exit code."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except UstkError as error:
            complain(error)
            raise typer.Exit(error.exit_code) from None
        except OSError as error:
            complain(f"{error.filename}: {error.strerror}" if error.filename else error)
            raise typer.Exit(BadInput.exit_code) from None


app = typer.Typer(
    cls=Commands,
    help="Ultrasound AI from PyTorch to the edge, with proof of parity. Not a medical device.",
    epilog="Exit codes: 0 done, 1 a check failed, 2 bad input, 3 a runtime or device is missing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("models")(models.list_models)
app.command()(device.doctor)
app.add_typer(data.app, name="data")
app.command()(train.train)
app.add_typer(importing.app, name="import")
app.command()(train.pair)
app.command()(train.distill)
app.command()(train.mimic)
app.command("eval")(models.evaluate)
app.command()(compare.compare)
app.command()(deploy.export)
app.command()(deploy.parity)
app.command()(explain.explain)
app.command()(device.verify)
app.command()(device.bench)
app.command()(device.run)
app.command()(ci.check)
app.command()(ci.report)


def main() -> None:
    # A cancelled CI job then unwinds, and removes its half-written files, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    app()
