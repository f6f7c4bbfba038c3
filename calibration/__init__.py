"""From a stage's real inputs to int8 ranges and Q/DQ graphs."""
