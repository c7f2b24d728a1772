"""Candidates for the next hop, and the scoring of steps and chains."""
