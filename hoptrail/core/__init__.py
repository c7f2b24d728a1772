"""Plain data, errors, settings and text analysis, shared by every other package."""
