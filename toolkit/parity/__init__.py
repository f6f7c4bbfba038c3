"""The parity gate: a bundle against its PyTorch reference, frame by frame."""
