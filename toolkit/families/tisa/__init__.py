"""TISA: a diffusion aligner in front of a frozen detector."""
