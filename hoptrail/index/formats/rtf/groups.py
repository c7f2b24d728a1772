"""RTF's syntax: groups in braces, which hold control words, text and other groups."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hoptrail.core.errors import InputError

MAX_DEPTH = 100
_TOKEN = re.compile(
    rb"""
    \\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})?\ ?
    | (?P<text>(?:[^\\{}\r\n]++ | \\'[0-9a-fA-F]{2} | \\[\\{}])(?:[^\\{}]++ | \\'[0-9a-fA-F]{2} | \\[\\{}])*+)
    | \\(?P<symbol>.) | (?P<brace>[{}])
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_SYMBOLS = {b"\n": "par", b"\r": "par"}
_HIGH_SURROGATES = range(0xD800, 0xDC00)


class Word(NamedTuple):
    name: str
    number: int = 1


@dataclass(slots=True)
class Group:
    """Its text is `bytes` in the code page of its font, or `str` where the file gives it in Unicode."""

    items: list["Word | Group | bytes | str"] = field(default_factory=list)
    name: str = ""
    """Its first control word, which says what it holds."""
    optional: bool = False
    """A reader that does not know its name is to skip it."""

    def words(self) -> dict[str, int]:
        return {item.name: item.number for item in self.items if isinstance(item, Word)}

    def groups(self) -> list["Group"]:
        return [item for item in self.items if isinstance(item, Group)]

    def find(self, *names: str) -> Iterator["Group"]:
        """Yield the outermost groups inside this one that have one of these names."""
        for group in self.groups():
            if group.name in names:
                yield group
            else:
                yield from group.find(*names)


def parse(data: bytes) -> Group:
    """Return a file's outermost group."""
    at = data.find(b"{\\rtf", 0, 100)
    if at < 0:
        raise InputError("it is not RTF, whatever its name says; save it again as RTF or .docx")
    open_groups = [Group()]
    # A Unicode character is followed by a stand-in for older readers, whose length each group may set.
    stand_in_lengths, to_skip, high_surrogate = [1], 0, 0
    while token := _TOKEN.search(data, at):
        at, group = token.end(), open_groups[-1]
        if token["brace"] == b"{":
            if len(open_groups) > MAX_DEPTH:
                raise InputError(f"its content is nested more than {MAX_DEPTH} deep; simplify it")
            open_groups.append(Group())
            group.items.append(open_groups[-1])
            stand_in_lengths.append(stand_in_lengths[-1])
            to_skip = 0
        elif token["brace"]:
            if len(open_groups) == 2:
                return group
            del open_groups[-1], stand_in_lengths[-1]
            to_skip = 0
        elif token["text"]:
            text = _ESCAPE.sub(_unescaped, token["text"])
            if len(text) > to_skip:
                group.items.append(text[to_skip:])
            to_skip = max(to_skip - len(text), 0)
        else:
            name = token["word"].decode() if token["word"] else _symbol(token["symbol"])
            number = int(token["number"] or 1)
            if name == "bin":
                at += max(number, 0)
            elif name == "u":
                code, to_skip = number % 0x10000, stand_in_lengths[-1]
                group.items.append(_character(high_surrogate, code))
                high_surrogate = code if code in _HIGH_SURROGATES else 0
            elif to_skip:
                to_skip -= 1
            elif name == "uc":
                stand_in_lengths[-1] = max(number, 0)
            elif name == "*" and not group.name:
                group.optional = True
            else:
                group.name = group.name or name
                group.items.append(Word(name, number))
    raise InputError("it is cut short, or a brace in it is never closed; copy or save it again")


def _symbol(character: bytes) -> str:
    return _SYMBOLS.get(character) or chr(character[0])


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""


def _character(high_surrogate: int, code: int) -> str:
    units = (high_surrogate.to_bytes(2) if high_surrogate else b"") + code.to_bytes(2)
    return units.decode("utf-16-be", "ignore")
