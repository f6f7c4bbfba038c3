"""Progress goes to standard error, so that standard output can be JSON alone."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track as rich_track

Item = TypeVar("Item")

# No markup: messages quote users' file names.
status = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """A bar on a terminal, and nothing in a log."""
    if not status.is_terminal:
        return items
    return rich_track(items, description, total=total, console=status, transient=True)


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a file name cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
