"""The cited explanation of an answer."""
