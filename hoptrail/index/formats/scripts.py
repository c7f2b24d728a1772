"""Superscripts and subscripts, written on the line so that they never fuse with a number."""

import re
import unicodedata

_SUFFIX = re.compile(r"st|nd|rd|th|[°º®™]|TM|SM|e|er|re|ème")
_MARK = re.compile(r"[\[(].*[\])]|[*†‡§¶]+|\w{1,3}\)")
_LENGTH_UNIT = re.compile(r"(?<![^\W\d])(?:[kcmdµμn]?m|ft|in|yd|mi|s)$")
# Only ten, one digit or one letter is taken for the base of a power. "£2" is a price with a footnote.
_BASE = re.compile(r"(?<![\w$£€¥])(?<!\d[.,])(?:10|\d|\d*[^\W\d_])$|(?<=\dx)10$")
_SIGNED = re.compile(r"[-+−–]\s?[\w.]+|\w*[-+−–]|\d\.\d+|[^\W\d]\w*[-+−/*]\w+")
_RAISED_DIGITS = str.maketrans("23", "²³")
_TYPED = re.compile(r"(?<=[0-9])[⁺⁻]?[⁰¹²³⁴-⁹]+")
_CONTEXT = 12


def superscript(before: str, text: str, is_note: bool = False) -> str:
    """Return what to write for raised `text` after `before`: an exponent, an ending or a footnote mark.

    `is_note` says that the file itself calls it a footnote mark, as a link does.
    """
    text, before, space = text.strip(), before[-_CONTEXT:], " " * text[-1:].isspace()
    if not text or (not is_note and _SUFFIX.fullmatch(text)):
        return text + space
    if not (is_note or _MARK.fullmatch(text)):
        if text in ("2", "3") and _LENGTH_UNIT.search(before):
            return text.translate(_RAISED_DIGITS) + space
        if _BASE.search(before) or (_SIGNED.fullmatch(text) and before[-1:].strip()):
            return f"^{text}{space}"
    # A footnote starts with its own mark.
    return f" [{text.strip('[]()')}]{space if before.strip() else ' '}"


def subscript(before: str, text: str) -> str:
    """Return what to write for lowered `text` after `before`. Water is "H2O"."""
    return f"_{text}" if before[-1:].isdigit() and text[:1].isdigit() else text


def on_the_line(text: str) -> str:
    """Rewrite typed superscripts that follow a digit, since models and search both read "10⁶" as 106."""
    return _TYPED.sub(
        lambda found: superscript(
            text[max(0, found.start() - _CONTEXT) : found.start()], unicodedata.normalize("NFKC", found[0])
        ),
        text,
    )
