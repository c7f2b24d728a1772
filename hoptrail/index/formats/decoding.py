"""Turning a file's bytes into text."""

import re
import unicodedata

from hoptrail.core.errors import InputError

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x80-\x9f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def decoded(data: bytes, declared: str | None = None) -> str:
    """A file's text, the same whichever editor or system saved it."""
    from bs4 import UnicodeDammit

    # Browsers read a page that declares Latin-1 as Windows-1252.
    legacy = "cp1252" if declared in (None, "iso-8859-1", "latin1", "latin-1", "us-ascii") else str(declared)
    text = UnicodeDammit(data, user_encodings=["utf-8", legacy, "latin-1"]).unicode_markup or ""
    if text.count("\0") > len(text) / 4 or len(_CONTROL.findall(text)) > len(text) / 20:
        raise InputError("it is not text in UTF-8, UTF-16 with its mark or Windows-1252; save it as UTF-8")
    # A last tab parts cells, and JSON and CSV take Unicode's other line ends for text.
    lines = re.split(r"\r\n?|\n", _COLOUR_CODE.sub("", text).replace("\0", "").replace("\xa0", " "))
    return unicodedata.normalize("NFC", "\n".join(line.rstrip(" ") for line in lines))
