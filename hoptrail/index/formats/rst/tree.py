"""The blocks of a docutils document tree."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from docutils import nodes, utils

from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, Row, file_link, tidy
from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.formats.rst.inline import InlineReader
from hoptrail.index.formats.rst.parsing import ADMONITIONS, CODE, INCLUDES, UNSHOWN, directive
from hoptrail.index.formats.tables import Cell, read_table

_VERSION_NOTES = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
}
_LABELS = {"seealso": "See also", **{name: name.capitalize() for name in ADMONITIONS}}
# Their argument is a style, a condition or a file's name.
_WRAPPERS = {"container", "module", "rst-class", "cssclass", "only", "ifconfig", "grid", "image", "figure"}
_SPHINX_METADATA = {"orphan", "tocdepth", "nosearch", "no-search", "nocomments"}
_DIRECTIVE_LINE = re.compile(r"\A\s*\.\. \S+::|^ +:[\w-]+:(?: .*)?$", re.MULTILINE)
_INCLUDING_OPTION = re.compile(r"^ +:(?:file|url):", re.MULTILINE)
_NUMERALS = {"loweralpha": "lowerLetter", "upperalpha": "upperLetter"}
_NUMERALS |= {"lowerroman": "lowerRoman", "upperroman": "upperRoman"}


class TreeReader(InlineReader):
    def date(self) -> str:
        """Return the date among the fields that open the document."""
        for node in self.document.findall(nodes.Element):
            if isinstance(node, nodes.field) and node[0].astext().lower() == "date":
                return self._plain(node.children[1:])
            if isinstance(node, nodes.paragraph) and isinstance(node.parent, nodes.section | nodes.document):
                break
        return ""

    def blocks(self, node: nodes.Node, level: int = 0) -> Iterator[Block]:
        match node:
            case nodes.document():
                yield from self._all(node.children, level)
                yield from (LeftOut(kind, count) for kind, count in self.left_out.items())
            case nodes.section():
                yield Heading(level + 1, self._plain(node.children[:1]))
                yield from self._all(node.children[1:], level + 1)
            case nodes.comment() | nodes.substitution_definition() | nodes.target():
                pass
            case nodes.system_message():
                yield from _unparsed(node)
            case directive():
                yield from self._directive(node, level)
            case nodes.literal_block() | nodes.doctest_block():
                yield Paragraph(node.astext(), attached=True)
            case nodes.bullet_list() | nodes.enumerated_list():
                for at, item in enumerate(node.children):
                    yield from _attached(_prefixed(_number(node, at), self.blocks(item, level)))
            case nodes.field() if node[0].astext() in _SPHINX_METADATA:
                pass
            case nodes.field() | nodes.definition_list_item() | nodes.option_list_item():
                *terms, body = node.children
                label = ", ".join(self._plain([term]) for term in terms)
                yield from _labelled(label, self.blocks(body, level))
            case nodes.footnote() | nodes.citation() if node.children and isinstance(node[0], nodes.label):
                yield from _prefixed(f"[{node[0].astext()}] ", self._all(node.children[1:], level))
            case nodes.table():
                yield from self._table(node)
            case nodes.option_group():
                yield Paragraph(node.astext())
            case nodes.attribution():
                text = self.paragraph(node)
                yield replace(text, text=f"— {text.text}", attached=True)
            case nodes.TextElement():
                yield self.paragraph(node)
            case nodes.Element():
                yield from self._all(node.children, level)

    def _all(self, children: Iterable[nodes.Node], level: int = 0) -> Iterator[Block]:
        return (block for child in children for block in self.blocks(child, level))

    def _plain(self, children: Iterable[nodes.Node]) -> str:
        return " ".join(block.text for block in self._all(children) if isinstance(block, Paragraph))

    def _directive(self, node: directive, level: int) -> Iterator[Block]:
        name, argument, options = node["name"], node["argument"], node["options"]
        content = self._all(node.children[1:], level)
        if name in INCLUDES or name == "raw":
            yield LeftOut("raw block" if name == "raw" else "included file")
        elif name in CODE:
            code = f"{argument}\n{node['source']}" if name in ("math", "productionlist") else node["source"]
            caption = options.get("caption", argument if name == "code-tab" else "")
            yield from _attached(_labelled(caption, [Paragraph(code.strip())]))
        elif name == "toctree" and "hidden" not in options:
            yield Paragraph(options.get("caption", ""))
            for title, target in map(self.titled, filter(str.strip, node["source"].splitlines())):
                shown = title or target
                links = file_link(f"{target.removesuffix('.rst')}.rst", shown)
                yield Paragraph(shown, tuple(links), attached=True)
        elif name == "only" and not _is_for_html(argument):
            yield LeftOut("conditional block")
        elif name in _WRAPPERS:
            if name in ("image", "figure"):
                yield Paragraph(tidy(options["alt"])) if options.get("alt") else LeftOut("picture")
            yield from content
        elif name in _VERSION_NOTES:
            version, _, remark = self._plain(node.children[:1]).partition(" ")
            remarks = [Paragraph(remark)] if remark else []
            yield from _attached(_labelled(f"{_VERSION_NOTES[name]} {version}", [*remarks, *content]))
        elif name not in UNSHOWN and name != "toctree":
            if name.startswith("auto"):
                yield LeftOut("included docstring")
            # A signature is no markup: its stars are Python's.
            label = tidy(argument) if "(" in argument and "`" not in argument else self._plain(node[:1])
            stated = [Paragraph(f"{key}: {options[key]}") for key in ("type", "value") if options.get(key)]
            yield from _labelled(_LABELS.get(name, label), [*stated, *content])

    def _table(self, table: nodes.table) -> Iterator[Block]:
        caption = self._plain(child for child in table.children if isinstance(child, nodes.title))
        group = next(child for child in table.children if isinstance(child, nodes.tgroup))
        parts = (part for part in group.children if isinstance(part, nodes.thead | nodes.tbody))
        rows = [row for part in parts for row in part.children]
        grid: list[dict[int, Cell]] = [{} for _ in rows]
        for at, row in enumerate(rows):
            column = 0
            for entry in row.children:
                assert isinstance(entry, nodes.entry)
                blocks = list(self.blocks(entry))
                yield from (block for block in blocks if isinstance(block, LeftOut))
                paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
                cell = Cell(
                    " ".join(paragraph.text for paragraph in paragraphs),
                    tuple(link for paragraph in paragraphs for link in paragraph.links),
                    header=isinstance(row.parent, nodes.thead),
                    emphasised=[*map(nodes.Node.astext, entry.findall(nodes.strong))] == [entry.astext()],
                )
                while column in grid[at]:
                    column += 1
                for covered in grid[at : at + 1 + entry.get("morerows", 0)]:
                    covered |= dict.fromkeys(range(column, column + 1 + entry.get("morecols", 0)), cell)
        yield from read_table([[line[column] for column in sorted(line)] for line in grid], caption)


def _unparsed(message: nodes.system_message) -> Iterator[Block]:
    """Keep the source of what docutils gave up on, such as a table whose borders do not line up."""
    for source in (child.astext() for child in message.children if isinstance(child, nodes.literal_block)):
        if _INCLUDING_OPTION.search(source):
            yield LeftOut("included file")
        elif message["level"] >= utils.Reporter.ERROR_LEVEL and not source.startswith(".. |"):
            yield Paragraph(_DIRECTIVE_LINE.sub("", source).strip())


def _number(items: nodes.Element, at: int) -> str:
    if not isinstance(items, nodes.enumerated_list):
        return ""
    mark = numeral(items.get("start", 1) + at, _NUMERALS.get(items["enumtype"], "decimal"))
    return f"{items['prefix']}{mark}) "


def _is_for_html(condition: str) -> bool:
    """Say whether the text of an `only` directive is on the web page, given no tags of the project's own."""
    words = re.findall(r"\w+", condition)
    return any(word.endswith("html") for word in words) != (words[:1] == ["not"])


def _attached(blocks: Iterable[Block]) -> Iterator[Block]:
    return (replace(block, attached=True) if type(block) is Paragraph else block for block in blocks)


def _labelled(label: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Put a term, a signature or a word such as "Note" before the text that belongs to it."""
    if not label:
        return iter(blocks)
    body = list(_attached(blocks))
    has_text = any(isinstance(block, Paragraph) and block.text for block in body)
    return _prefixed(f"{label.rstrip(':')}: " if has_text else label, body, starts_passage=True)


def _prefixed(prefix: str, blocks: Iterable[Block], starts_passage: bool = False) -> Iterator[Block]:
    for block in blocks:
        if not prefix or isinstance(block, LeftOut) or not block.text:
            yield block
            continue
        if isinstance(block, Heading | Row):
            yield from (Paragraph(prefix.strip()), block)
        else:
            yield replace(block, text=prefix + block.text, attached=block.attached and not starts_passage)
        prefix = ""
    if prefix:
        yield Paragraph(prefix.strip())
