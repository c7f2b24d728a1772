"""Readers, which turn the bytes of a file or of one record into documents."""
