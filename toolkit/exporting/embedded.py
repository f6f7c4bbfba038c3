"""The data that an export uses when the user gives none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ustk.data.dataset import Dataset, open_dataset
from ustk.phantoms.synth import write_phantoms
from ustk.progress import status

COUNT = 128
STYLES = ("cart", "cart", "cart", "handheld")


@contextmanager
def phantom_dataset(kind: str) -> Iterator[Dataset]:
    status.print(f"No --data: simulating {COUNT} {kind} phantoms")
    with TemporaryDirectory(prefix="ustk-") as scratch:
        folder = Path(scratch, "phantoms")
        write_phantoms(kind, folder, count=COUNT, styles=STYLES)
        yield open_dataset(folder)
