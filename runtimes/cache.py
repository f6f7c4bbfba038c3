"""Compiled models take long to build and suit one device and library version, so they are kept."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ustk.runtimes.manifest import sha256


def cache_folder() -> Path:
    if chosen := os.environ.get("USTK_CACHE"):
        return Path(chosen, "engines")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ustk", "engines")


def cached(
    sources: Sequence[Path], built_for: str, build: Callable[[], bytes], suffix: str
) -> bytes:
    """What `build` makes of these files, built now unless a whole copy is in the cache."""
    key = hashlib.sha256("\n".join([built_for, *map(sha256, sources)]).encode()).hexdigest()[:24]
    folder = cache_folder()

    def name(content: bytes) -> str:
        # Its own hash is in its name, so the file stays plain and damage still shows.
        return f"{key}-{hashlib.sha256(content).hexdigest()[:16]}{suffix}"

    with suppress(OSError):
        for path in folder.glob(f"{key}-*{suffix}"):
            if path.name == name(content := path.read_bytes()):
                return content
            path.unlink()

    content = build()
    with suppress(OSError):  # a device with a full or read-only disk still runs
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            (draft := Path(scratch, "draft")).write_bytes(content)
            draft.replace(folder / name(content))
    return content
