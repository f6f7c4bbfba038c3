"""Removing the work that never moves a trained network's answers on the user's frames."""
