"""The `hoptrail` command."""
