"""Answers that are compared or calculated in code, from values that are read in the passages."""
