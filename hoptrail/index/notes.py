"""Plain text files, and what Markdown files share with them."""

import re
import unicodedata
from itertools import pairwise
from pathlib import Path

import charset_normalizer

from hoptrail.core.errors import InputError
from hoptrail.core.files import MAX_LINE_BYTES, open_bytes, shown
from hoptrail.index.documents import Document, Section

MAX_NOTE_BYTES = MAX_LINE_BYTES

_NARROWEST_WRAP = 55
_LIST_ITEM = re.compile(r"\s*(?:[*•-]|\d+[.)])\s")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def read_text(path: Path, key: str) -> Document:
    lines = [line.strip() for line in note_text(path).split("\n")]
    text = "".join(line + _separator(line, following) for line, following in pairwise([*lines, ""]))
    return Document(key, file_title(path), (Section(re.sub(r"\n{3,}", "\n\n", text)),), shown(path))


def note_text(path: Path) -> str:
    """The file's text, the same whichever editor or system saved it."""
    with open_bytes(path) as stream:
        data = stream.read(MAX_NOTE_BYTES + 1)
    if len(data) > MAX_NOTE_BYTES:
        raise InputError(f"{path} is larger than {MAX_NOTE_BYTES >> 20} MiB; split it.")
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    text = str(decoded)
    if decoded is None or text.count("\0") > len(text) / 4:
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 with its mark or Windows-1252; save it as UTF-8."
        )
    lines = _COLOUR_CODE.sub("", text).replace("\0", "").replace("\xa0", " ").splitlines()
    return unicodedata.normalize("NFC", "\n".join(line.rstrip() for line in lines))


def file_title(path: Path) -> str:
    return unicodedata.normalize("NFC", shown(path.stem)).replace("_", " ")


def _separator(line: str, following: str) -> str:
    """Hard-wrapped prose is joined again. Short lines that each state a fact stay apart."""
    if not line or not following or _LIST_ITEM.match(following):
        return "\n\n"
    wrapped = len(line) >= _NARROWEST_WRAP or following[0].islower() or line[-1] in ".,;?!"
    return " " if wrapped else "\n\n"
