"""Fits every weight that ships."""
