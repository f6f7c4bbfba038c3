"""Ultrasound AI from PyTorch to the edge, with proof of parity. Not a medical device."""

from ustk.runtimes.bundle import Bundle, load
from ustk.runtimes.errors import BadInput, CheckFailed, Unavailable, UstkError

__all__ = ["BadInput", "Bundle", "CheckFailed", "Unavailable", "UstkError", "load"]
