"""Exact things, such as `C#`, `.NET`, `v1.2.3`, `ERR_IO` and `/var/log`, whose signs are part of the name."""

import re

from hoptrail.core.passage import Passage

_LONGEST = 80
# It starts with the signs, which few places in prose have, so that the search skips the rest.
_SIGN = re.compile(r"[#+_@\\/.:-](?:(?<![.:-])|(?<!-)\w|\d|[A-Z]{2}|-\w)\S*")
_IDENTIFIER = re.compile(r"(?<![\w.])(?:--|\.)?\w+(?:(?:[._/\\@-]|::?|://)\w+)*(?:\+\+|#(?!\w))?")
_PLAIN = re.compile(
    r"[^\W_]+|[^\W\d_]+(?:[-/][^\W\d_]+)|[^\W\d_]+(?:-[^\W\d_]+)+|(?:[^\W\d]\.)+\w|\d\.\d|\d+[-/]\d+"
)


def identifiers(text: str) -> list[str]:
    """List a text's identifiers in lower case. They are searched whole, beside the words within them."""
    found = []
    for sign in _SIGN.finditer(text):
        start = max(sign.start() - _LONGEST, 0)
        found += _IDENTIFIER.findall(text, max(start, text.rfind(" ", start, sign.start())), sign.end())
    if not found:
        return []
    whole = [token.lower() for token in found if len(token) <= _LONGEST and not _PLAIN.fullmatch(token)]
    # A file is named with its folders or without.
    names = (re.split(r"[/\\]", token)[-1] for token in whole if "/" in token or "\\" in token)
    return whole + [name for name in names if not _PLAIN.fullmatch(name)]


def exact_terms(passage: Passage) -> list[str]:
    """List the identifiers of a passage, and the name of the file that it is a part of."""
    is_file = passage.aliases and passage.source and "://" not in passage.source
    name = (passage.source or "").rpartition("/")[2] if is_file else ""
    return identifiers(f"{name} {passage.titled_text}")
