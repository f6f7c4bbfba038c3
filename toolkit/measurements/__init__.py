"""Millimetres and degrees, as plain functions of what a model outputs."""
