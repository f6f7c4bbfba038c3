"""The DDH ensemble: five members that score an infant hip scan."""
