"""Wikitext, the markup of MediaWiki's pages, turned into HTML."""
