"""All that is known of a question from its words alone."""
