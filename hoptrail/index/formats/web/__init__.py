"""HTML pages, and the HTML that other formats are converted to."""

from hoptrail.index.formats.web.page import html_blocks, read_html

__all__ = ["html_blocks", "read_html"]
