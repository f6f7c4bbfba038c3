"""The evidential U-Net."""
