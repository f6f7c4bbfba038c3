"""The evidential stacked hourglass."""
