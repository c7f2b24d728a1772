"""The features of the reader's learned models."""
