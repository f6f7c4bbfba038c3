"""Public ultrasound sets, from the layouts of their publishers to datasets."""
