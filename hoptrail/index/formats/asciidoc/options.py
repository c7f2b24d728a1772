"""The lines above an AsciiDoc block: its title, anchor and options, attribute entries and comments."""

import html
import re

from hoptrail.index.formats.asciidoc.source import Lines, Source

_ENTRY = re.compile(r":(!?)(\w[\w-]*+)(!?):(?:\s++(.*))?")
ANCHOR = re.compile(r"\[\[([^\[\],]+)(?:, ?([^\[\]]*))?\]\]")
OPTIONS = re.compile(r"\[(?:[\w.#%{,\"'].*)?\]")
_OPTION = re.compile(r"""\s*+(?:([\w-]++)\s*+=\s*+)?(?:"([^"]*+)"|'([^']*+)'|([^,]*+))\s*+(?:,|$)""")
_TITLE = re.compile(r"\.(\.?[^\s.].*)")
COMMENT = re.compile(r"//(?!/).*")

Options = dict[str, str]


def take_options(lines: Lines, source: Source) -> Options:
    """Read the lines that stand above a block: its title, anchor and options, and attribute entries."""
    options = {"style": "", "role": "", "options": "", "id": ""}
    while lines:
        line = lines.peek()
        if take_entry(lines, source):
            continue
        if anchor := ANCHOR.fullmatch(line):
            options |= {"id": anchor[1]} | ({"reftext": html.escape(anchor[2])} if anchor[2] else {})
        elif OPTIONS.fullmatch(line):
            _add_options(options, source.expanded(line[1:-1]))
        elif title := _TITLE.fullmatch(line):
            options["title"] = title[1]
        elif line:
            break
        lines.take()
    return options


def take_entry(lines: Lines, source: Source) -> bool:
    """Take an attribute entry or a comment, if one is next."""
    entry = _ENTRY.fullmatch(lines.peek())
    if re.fullmatch("/{4,}", lines.peek()):
        lines.take_until(lines.take())
    elif COMMENT.fullmatch(lines.peek()):
        lines.take()
    elif entry:
        lines.take()
        parts = [entry[4] or ""]
        while parts[-1].endswith(" \\"):
            parts[-1:] = [parts[-1][:-1], lines.take().strip()]
        if entry[1] or entry[3]:
            source.attributes.pop(entry[2].lower(), None)
        else:
            source.attributes[entry[2].lower()] = source.expanded("".join(parts))
    else:
        return False
    return True


def _add_options(options: Options, text: str) -> None:
    """Read a list such as `source.role%header, python, cols="1,2"`. Unnamed options go by their place."""
    for place, (name, *values) in enumerate(_OPTION.findall(text), 1):
        value = "".join(values).strip()
        if name or place > 1:
            key = "options" if name == "opts" else name or str(place)
            options[key] = f"{options[key]} {value}" if key in ("options", "role") else value
            continue
        for sign, word in re.findall(r"([.#%]?)([^.#%]+)", value):
            key = {"": "style", "#": "id", ".": "role", "%": "options"}[sign]
            options[key] = f"{options[key]} {word}" if sign in (".", "%") else word
