"""Simulated ultrasound frames with known anatomy: the data that ships with ustk."""
