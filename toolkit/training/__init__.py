"""Training on accelerate."""
