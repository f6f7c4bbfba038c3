"""From PyTorch stages to a bundle's files, with one module for each target."""
