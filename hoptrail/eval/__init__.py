"""Benchmark formats, scorers and evaluation runs."""
