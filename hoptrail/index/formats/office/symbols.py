"""The characters of symbol fonts, which files store under the codes of ordinary letters."""

from string import ascii_lowercase, ascii_uppercase

_SYMBOL = {
    **dict(zip(map(ord, ascii_uppercase), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip(map(ord, ascii_lowercase), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    **{ord(same): same for same in "!#%&()*+,-./0123456789:;<=>?[]_{|}~"},
    **dict(zip(b'"$@\\^', "∀∃≅∴⊥", strict=True)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵", 0xA0)),  # noqa: RUF001
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xC0)),  # noqa: RUF001
    0xF1: "〉",
    0xF2: "∫",
}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(
        zip(b"\x6f\x70\x71\x72\xa8\x78\xfd\xfe\xfb\xfc\xdf\xe0\xe7\xe8", "☐☐☐☐☐☒☒☑✗✓←→←→", strict=True)
    ),
    "wingdings 2": dict(zip(b"\x2a\xa3\x51\x52\x53\x54\x4f\x50", "☐☐☒☑☒☒✗✓", strict=True)),
    "wingdings 3": {},
    "webdings": dict(zip(b"\x63\x61\x72", "☐✓✗", strict=True)),
}
_PRIVATE_USE = range(0xF020, 0xF100)
_SHADOWED_SQUARES = {"\x70", "\x71", "\x72", "\uf070", "\uf071", "\uf072"}


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def in_font(text: str, font: str) -> str:
    """Return `text` as `font` shows it. An ornament becomes a space."""
    table = _FONTS.get(font.lower())
    if table is None:
        return text
    return "".join(
        table.get(ord(character) & 0xFF, " ") if _is_code(character) else character for character in text
    )


def bullet(text: str, font: str) -> str:
    """Return the check box that a list's bullet is, or an empty string for one that only adorns."""
    shown = in_font(text, font).strip()
    return shown if shown in ("☐", "☑", "☒") and text.strip() not in _SHADOWED_SQUARES else ""


def _is_code(character: str) -> bool:
    return " " < character <= "\xff" or ord(character) in _PRIVATE_USE
