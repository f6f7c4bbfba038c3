"""TRUST: a transformer that redraws a new device's frame as the known device would show it."""
