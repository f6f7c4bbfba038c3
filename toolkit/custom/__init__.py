"""Your own PyTorch model, through the same export, gate and benchmark as the built-in ones."""

from ustk.runtimes.errors import require

require("export")

from ustk.custom.building import from_module, from_stages  # noqa: E402
from ustk.custom.jobs import bench, explain, export, parity  # noqa: E402
from ustk.export.pipeline import Pipeline, Stage  # noqa: E402

__all__ = [
    "Pipeline",
    "Stage",
    "bench",
    "explain",
    "export",
    "from_module",
    "from_stages",
    "parity",
]
