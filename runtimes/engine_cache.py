"""Engines take long to build and suit one GPU model and TensorRT version, so they are kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from ustk.runtimes.manifest import sha256


def cache_folder() -> Path:
    if chosen := os.environ.get("USTK_CACHE"):
        return Path(chosen, "engines")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ustk", "engines")


def cached_engine(graph: Path, built_for: str, build: Callable[[], bytes]) -> bytes:
    """The engine for this graph and `built_for`, built now unless a whole one is in the cache."""
    key = hashlib.sha256(f"{built_for}\n{sha256(graph)}".encode()).hexdigest()[:24]
    folder = cache_folder()
    # An engine's own hash is in its name, so the file stays plain and damage still shows.
    for path in folder.glob(f"{key}-*.engine"):
        if path.stem == f"{key}-{sha256(path)[:16]}":
            return path.read_bytes()
        path.unlink(missing_ok=True)

    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        engine, draft = build(), Path(scratch, "engine")
        draft.write_bytes(engine)
        draft.replace(folder / f"{key}-{sha256(draft)[:16]}.engine")
    return engine
