"""Frames, labels and datasets."""
