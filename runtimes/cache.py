"""Compiled models take long to build and suit one device and library version, so they are kept."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ustk.runtimes.manifest import hash_files, sha256


def cache_folder() -> Path:
    if chosen := os.environ.get("USTK_CACHE"):
        return Path(chosen, "engines")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ustk", "engines")


def _hash(path: Path) -> str:
    if not path.is_dir():
        return sha256(path)
    return hashlib.sha256(repr(hash_files(path)).encode()).hexdigest()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


class Entry:
    """The file or folder that is kept of these sources.

    A device with a full or read-only disk still runs, so what cannot be kept is only missed.
    """

    def __init__(self, sources: Sequence[Path], built_for: str, suffix: str) -> None:
        described = "\n".join([built_for, *map(_hash, sources)])
        self._key, self._suffix = hashlib.sha256(described.encode()).hexdigest()[:24], suffix
        self._folder = cache_folder()

    def _place(self, path: Path) -> Path:
        # Its own hash is in its name, so the file stays plain and damage still shows.
        return self._folder / f"{self._key}-{_hash(path)[:16]}{self._suffix}"

    def _copies(self) -> list[Path]:
        return sorted(self._folder.glob(f"{self._key}-*{self._suffix}"))

    def find(self) -> Path | None:
        """A whole copy."""
        with suppress(OSError):
            for path in self._copies():
                if path == self._place(path):
                    return path
                _remove(path)
        return None

    def keep(self, write: Callable[[Path], object]) -> Path | None:
        """Have it written to a new path, and then give it its place."""
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self._folder) as scratch:
                write(draft := Path(scratch, "draft"))
                return draft.replace(self._place(draft))
        return None

    def discard(self) -> None:
        with suppress(OSError):
            for path in self._copies():
                _remove(path)

    def read(self) -> bytes | None:
        with suppress(OSError):
            if path := self.find():
                return path.read_bytes()
        return None

    def write(self, content: bytes) -> None:
        """In place of any earlier copy."""
        self.discard()
        self.keep(lambda draft: draft.write_bytes(content))


def cached(
    sources: Sequence[Path], built_for: str, build: Callable[[], bytes], suffix: str
) -> bytes:
    """What `build` makes of these files, built now unless a whole copy is in the cache."""
    entry = Entry(sources, built_for, suffix)
    if (content := entry.read()) is None:
        entry.write(content := build())
    return content
