"""AsciiDoc's inline markup, as HTML."""

import html
import re

from hoptrail.index.formats.asciidoc.source import Source

# Characters for private use mark what has been set aside, and references whose titles are not yet known.
_KEPT, _XREF, _END = "\ue000", "\ue001", "\ue002"
_KEPT_PLACE = re.compile(rf"{_KEPT}(\d+){_END}")
_XREF_PLACE = re.compile(rf"{_XREF}([^{_XREF}{_END}]*){_END}")
RESERVED = re.compile(f"[{_KEPT}{_XREF}{_END}]")
STRUCK = re.compile(r"\b(?:line-through|strike|strikethrough|del)\b(?!-)")

# Every pattern stops at the next mark of its kind, or at a bound, so that unclosed marks cost linear time.
_BRACKETS = r"\[((?:\\\]|[^\[\]]|\[[^\[\]]*+\])*+)\]"
_RAW = re.compile(rf"\+\+\+((?:[^+]|\+(?!\+\+))++)\+\+\+|\bpass:[a-z,]{{0,30}}{_BRACKETS}")
_LITERAL = re.compile(
    rf"\b(?:stem|latexmath|asciimath):{_BRACKETS}|(?<![\w+])\+\+([^+]++)\+\+"
    r"|(?<![\w+\\])\+(?=\S)((?:[^+]|(?<=\w)\+(?=\w))++)(?<=\S)\+(?![\w+])"
)
_ESCAPED = re.compile(r"\\(\*\*|__|[*_`#^~+\[]|<<|\(\(|(?=https?:|footnote:|xref:|link:))")
_WITH_ROLE = re.compile(
    r"\[([^\[\]\n]{1,100})\](?:(##|\*\*|__)(.{1,2000}?)\2|([#*_`])(\S|\S.{0,2000}?\S)\4(?!\w))", re.DOTALL
)
_FOOTNOTE = re.compile(rf"footnote:([\w-]{{0,100}}){_BRACKETS}")
_MACRO = re.compile(
    rf"\b(link:|xref:|mailto:|image:|icon:|kbd:|btn:|menu:|anchor:|indexterm2?:|(?:https?|ftp|irc)://)"
    rf"([^\s\[\]]{{0,500}}+)(?:{_BRACKETS})?"
)
_CROSS_REFERENCE = re.compile(r"<<([\w#/.:][^<>,]*+)(?:,([^<>]*+))?>>")
_UNSHOWN = re.compile(r"\[\[[^\W\d][\w:.-]*+(?:,[^\[\]]*+)?\]\]|\(\(\([^()]++\)\)\)| \+$", re.MULTILINE)
_BIBLIOGRAPHY = re.compile(r"\[\[\[([\w:.-]++)(?:, ?([^\[\]]++))?\]\]\]")
_ENTITY = re.compile(r"&amp;(#?\w{2,10};)")
_CODE = re.compile(r"``([^`]++)``|(?<![\w`])`(?=\S)([^`]++)(?<=\S)`(?!\w)")
_STYLES = [
    (re.compile(pattern), tag)
    for mark, tag in ((r"\*", "b"), ("_", "i"), ("(?<!&)#", "span"))
    for inner in [mark[-1]]
    for pattern in (
        rf"{mark}{mark}((?:[^{inner}]|[{inner}](?![{inner}]))++){mark}{mark}",
        rf"(?<![\w;:}}{inner}]){mark}(?=\S)((?:[^{inner}]|(?<=[^\W_]|&)[{inner}](?=[^\W_]))++)(?<=\S){mark}(?!\w)",
    )
]
_STYLES += [(re.compile(r"\^([^\s^]++)\^"), "sup"), (re.compile(r"~([^\s~]++)~"), "sub")]
_SYMBOLS = {"(C)": "©", "(R)": "®", "(TM)": "™", " -- ": " — ", '"`': "“", '`"': "”", "'`": "‘", "`'": "’"}
_CURVED_QUOTES = re.compile(r"""(?<![\w`])(["'])`(?=\S)([^`]++)`\1""")
_LONGEST_TITLE = 200


class Inline:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.notes: list[str] = []
        """The footnotes that are still to be written out."""
        self._titles: dict[str, str] = {}
        self._numbers: dict[str, int] = {}
        self._kept: list[str] = []

    def html(self, text: str) -> str:
        self._kept = []
        text = _ESCAPED.sub(lambda found: self._keep(html.escape(found[1])), self._passed(text))
        text = self._passed(self.source.expanded(text))
        text = _WITH_ROLE.sub(lambda found: "" if STRUCK.search(found[1]) else _without_role(found), text)
        return self._restored(self._formatted(_FOOTNOTE.sub(self._footnote, text)))

    def name(self, label: str, title: str) -> None:
        """Record the title that a cross reference to `label` shows."""
        self._titles[label] = re.sub(f"<[^<>]*>|{RESERVED.pattern}", "", title)[:_LONGEST_TITLE]

    def resolved(self, markup: str) -> str:
        return _XREF_PLACE.sub(lambda found: self._titles.get(found[1], found[1]), markup)

    def _passed(self, text: str) -> str:
        text = _RAW.sub(lambda found: self._keep(_group(found)), text)
        return _LITERAL.sub(lambda found: self._keep(html.escape(_group(found))), text)

    def _formatted(self, text: str) -> str:
        text = _BIBLIOGRAPHY.sub(lambda found: f"[{found[2] or found[1]}]", text)
        text = _CROSS_REFERENCE.sub(
            lambda found: self._xref(found[1], found[2] or ""), _UNSHOWN.sub("", text)
        )
        text = _MACRO.sub(self._macro, text)
        text = _ENTITY.sub(r"&\1", html.escape(_CURVED_QUOTES.sub(r"\1\2\1", text), quote=False))
        text = _CODE.sub(lambda found: self._keep(_group(found)), text)
        for pattern, tag in _STYLES:
            text = pattern.sub(rf"<{tag}>\1</{tag}>", text)
        for written, shown in _SYMBOLS.items():
            text = text.replace(written, shown)
        return re.sub(r"(?<![\w(])\(\(([^()]++)\)\)", r"\1", text)

    def _macro(self, found: re.Match[str]) -> str:
        name, target, text = found[1].rstrip(":"), found[2], found[3]
        if text is None or (name == "link" and not target):
            address = found[0].rstrip("*_`#.,;")
            return self._keep(html.escape(address)) + found[0][len(address) :]
        # Named attributes, such as window=_blank, follow the text.
        shown = re.split(r"(?:^|, ?)[\w-]+=", text, maxsplit=1)[0].strip('"').removesuffix("^")
        match name:
            case "xref":
                return self._xref(target, shown)
            case "link":
                return self._link(target, shown or self._keep(html.escape(target)))
            case "image":
                return self._keep(f'<img alt="{html.escape(shown.partition(",")[0])}">')
            case "icon":
                return f"[{target}]"
            case "menu":
                return f"{target} > {text}" if text else target
            case "kbd" | "btn" | "indexterm2":
                return text
            case "anchor" | "indexterm":
                return ""
        return shown or self._keep(html.escape(target if name == "mailto" else found[1] + target))

    def _xref(self, target: str, text: str) -> str:
        path, has_fragment, label = target.strip().partition("#")
        if not path or not (has_fragment or path.endswith(".adoc")):
            return text.strip() or self._keep(f"{_XREF}{html.escape(label or path)}{_END}")
        path = re.split("[:$]", path)[-1].removesuffix(".adoc")  # Antora puts a module before the page
        return self._link(f"{path}.adoc", text.strip() or self._keep(html.escape(path)))

    def _link(self, target: str, text: str) -> str:
        return self._keep(f'<a href="{html.escape(target)}">') + text + self._keep("</a>")

    def _footnote(self, found: re.Match[str]) -> str:
        label = found[1] or f" {len(self._numbers)}"
        number = self._numbers.setdefault(label, len(self._numbers) + 1)
        if found[2]:
            note = self._restored(self._formatted(found[2].replace("\\]", "]")))
            self.notes.append(f"<p>[{number}] {note}</p>")
        return self._keep(f" [{number}]")

    def _keep(self, markup: str) -> str:
        """Set finished HTML aside, so that no later step takes it for markup."""
        self._kept.append(self._restored(markup))
        return f"{_KEPT}{len(self._kept) - 1}{_END}"

    def _restored(self, text: str) -> str:
        return _KEPT_PLACE.sub(lambda found: self._kept[int(found[1])], text)


def _group(found: re.Match[str]) -> str:
    return found[found.lastindex or 0].replace("\\]", "]")


def _without_role(found: re.Match[str]) -> str:
    """Brackets after a word are an index or a macro's text, and no role."""
    follows_word = found.string[found.start() - 1 : found.start()].strip() and not found[1].startswith(".")
    return found[0] if follows_word else found[0][len(found[1]) + 2 :]
