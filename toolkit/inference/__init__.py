"""Running a bundle over files, and keeping the results."""
