"""Word's fields, each of which has a code that is not shown and a result that is."""

import re
from dataclasses import replace

from hoptrail.index.formats.office.lines import PAGE_NUMBER, Run
from hoptrail.index.formats.office.symbols import in_font

_CONTENTS = ("TOC", "INDEX")
_PAGE_NUMBERS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"([^"]*)"')
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,3})\s+\\f\s+"([^"]*)"')


def field_result(code: str, result: list[Run]) -> list[Run]:
    """Return what a field adds to the text, given the result that was saved with it."""
    if _name(code) in _PAGE_NUMBERS:
        return [Run(PAGE_NUMBER)]
    if symbol := _SYMBOL.match(code):
        return [Run(in_font(chr(int(symbol[1])), symbol[2]))]
    if link := _HYPERLINK.match(code):
        return [replace(run, href=link[1]) for run in result]
    return result


def is_contents(code: str) -> bool:
    """Say whether a field is a table of contents or an index, which only repeats the document."""
    return _name(code) in _CONTENTS


def _name(code: str) -> str:
    return "".join(code.split(maxsplit=1)[:1]).upper()
