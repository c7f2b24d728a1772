"""From sources to passages to a searchable corpus, in memory or as generations on disk."""
