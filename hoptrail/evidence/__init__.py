"""Choosing the sentences that support an answer."""
