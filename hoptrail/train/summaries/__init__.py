"""Model-made targets for the summarizer, derived from the benchmarks' own labels."""
