"""Turning a file's bytes into text."""

import codecs
import re
import unicodedata

import webencodings

from hoptrail.core.errors import InputError

_CODE_PAGES = ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"]
_CODE_PAGES += ["cp932", "cp949", "gb18030", "big5hkscs"]
# Unweighted, chardet reads a quarter of short British price lists as Polish, with "Ł" for "£".
_WESTERN_ODDS = 1.5
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x80-\x9f\ufffd]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def as_text(data: bytes, declared: str | None = None) -> str:
    """Decode as a browser does: by the byte-order mark, the declared encoding, or the likeliest one."""
    text: str = webencodings.decode(data, webencodings.lookup(declared or "") or _likeliest(data))[0]
    return text


def decoded(data: bytes, declared: str | None = None) -> str:
    """Return a file's text, the same whichever editor or system saved it."""
    text = as_text(data, declared)
    if text.count("\0") > len(text) / 4 or len(_CONTROL.findall(text)) > 1 + len(text) / 20:
        raise InputError("it is not text in a known encoding; save it as UTF-8")
    # A last tab parts cells, and JSON and CSV take Unicode's other line ends for text.
    lines = re.split(r"\r*\n|\r", _COLOUR_CODE.sub("", text).replace("\0", "").replace("\xa0", " "))
    return unicodedata.normalize("NFC", "\n".join(line.rstrip(" ") for line in lines))


def _likeliest(data: bytes) -> webencodings.Encoding:
    """Detectors rule out UTF-8 for one stray byte, so chardet is asked only when most are."""
    as_utf8 = data.decode(errors="replace")
    if 2 * as_utf8.count("\ufffd") <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
        return webencodings.UTF8
    import chardet

    guesses = chardet.detect_all(
        data, True, include_encodings=_CODE_PAGES, compat_names=False, max_bytes=len(data)
    )
    best = max(guesses, key=lambda g: g["confidence"] * (_WESTERN_ODDS if g["encoding"] == "cp1252" else 1))
    name = best["encoding"] or "cp1252"
    return webencodings.Encoding(name, codecs.lookup(name))
