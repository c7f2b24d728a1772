"""What an RTF file declares before its text: its code page, fonts, colours and styles."""

import codecs
from collections.abc import Iterator

from hoptrail.core.errors import InputError
from hoptrail.index.formats.office.lines import Role, heading_level, style_role
from hoptrail.index.formats.office.symbols import in_font, is_symbol_font
from hoptrail.index.formats.rtf.groups import Group, Word

Format = dict[str, int]
"""The control words in force, with their numbers."""

_CHARSETS = {
    0: 1252, 2: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254,
    163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
_PLATFORMS = {"mac": 10000, "pc": 437, "pca": 850}
_CODECS = {0: "cp1252", 10000: "mac_roman", 65001: "utf-8"}
_WHITE = {"red": 255, "green": 255, "blue": 255}
_LONGEST_ANCESTRY = 30


class Header:
    def __init__(self, document: Group) -> None:
        self.settings = document.words()
        platform = next((page for name, page in _PLATFORMS.items() if name in self.settings), 1252)
        self._code_page = self.settings.get("ansicpg", platform)
        tables = {group.name: group for group in document.groups()}
        self._fonts = {
            words["f"]: (name, words.get("cpg") or _CHARSETS.get(words.get("fcharset", 1), self._code_page))
            for words, name in _entries(tables.get("fonttbl", Group()))
            if "f" in words
        }
        colours = (words for words, _ in _entries(tables.get("colortbl", Group())))
        self.shades = {
            at for at, words in enumerate(colours) if words and not _WHITE.items() <= words.items()
        }
        self._styles = {
            words.get("s", 0): (name.lower().partition(",")[0], words)
            for words, name in _entries(tables.get("stylesheet", Group()))
            if not words.keys() & {"cs", "ds", "ts"}
        }

    def font(self, state: Format) -> str:
        return self._font(state)[0]

    def text(self, stored: bytes | str, state: Format) -> str:
        """Return text as its font shows it."""
        font, code_page = self._font(state)
        if isinstance(stored, bytes):
            stored = stored.decode("latin-1" if is_symbol_font(font) else _codec(code_page), "replace")
        return in_font(stored, font)

    def plain_text(self, group: Group) -> str:
        """Return a group's text, apart from that of the optional groups in it."""
        return "".join(
            self.plain_text(item) if isinstance(item, Group) else self.text(item, {})
            for item in group.items
            if not isinstance(item, Word) and not (isinstance(item, Group) and item.optional)
        )

    def role_and_level(self, state: Format) -> tuple[Role, int | None]:
        """Return a paragraph's role, and its level as a heading, by its own format or else its style's."""
        style, outline_level = state.get("s", 0), state.get("outlinelevel")
        for _ in range(_LONGEST_ANCESTRY):
            name, words = self._styles.get(style, ("", {}))
            outline_level = words.get("outlinelevel") if outline_level is None else outline_level
            role, level = style_role(name), heading_level(name, outline_level)
            if role is not Role.TEXT or level is not None or name == "subtitle" or "sbasedon" not in words:
                return role, level
            style = words["sbasedon"]
        return Role.TEXT, None

    def _font(self, state: Format) -> tuple[str, int]:
        return self._fonts.get(state.get("f", self.settings.get("deff", 0)), ("", self._code_page))


def _entries(table: Group) -> Iterator[tuple[Format, str]]:
    """Yield the words and the name of each entry. Each ends in a semicolon, and may stand in a group."""
    words: Format = {}
    name: list[str] = []
    for item in table.items:
        if isinstance(item, Group) and not item.optional:
            yield from _entries(item)
        elif isinstance(item, Word) and item.name not in ("fonttbl", "colortbl", "stylesheet"):
            words[item.name] = item.number
        elif isinstance(item, bytes):
            *endings, rest = item.decode("latin-1").split(";")
            for ending in endings:
                yield words, "".join([*name, ending]).strip()
                words, name = {}, []
            name.append(rest)


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup(_CODECS.get(code_page, f"cp{code_page}")).name
    except LookupError:
        raise InputError(f"its code page, {code_page}, is not known; save it as .docx") from None
