"""The text that reStructuredText's inline markup shows."""

import re
from collections import Counter

from docutils import nodes, utils

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link
from hoptrail.index.formats.blocks import Paragraph, file_link, tidy
from hoptrail.index.formats.rst.parsing import directive, role
from hoptrail.index.formats.scripts import subscript, superscript

_TITLED = re.compile(r"(.*\S)\s*<([^<>]+)>", re.DOTALL)
_STRUCK = {"strike", "strikethrough", "strikeout", "line-through", "del", "deleted", "s"}
_VERBATIM = {"code", "literal", "math", "samp", "file", "command", "kbd", "emphasis", "strong", ""}
_PREFIXES = {"pep": "PEP ", "pep-reference": "PEP ", "rfc": "RFC ", "rfc-reference": "RFC "}
_LONGEST_TITLE = 200
_SPARE_CHARS, _MOST_GROWTH = 100_000, 10


class InlineReader:
    def __init__(self, document: nodes.document, size: int) -> None:
        self.document = document
        self.left_out: Counter[str] = Counter()
        self._room = _SPARE_CHARS + _MOST_GROWTH * size
        self._titles: dict[str, str] = {}
        self._bases: dict[str, str] = {}
        labels: list[str] = []
        for node in document.findall(nodes.Element):
            if isinstance(node, nodes.section):
                self._titles |= dict.fromkeys(labels, node[0].astext()[:_LONGEST_TITLE])
            elif isinstance(node, directive) and node["name"] == "role":
                name, _, base = node["argument"].lower().rstrip(")").partition("(")
                is_struck = _STRUCK.intersection(node["options"].get("class", "").split())
                self._bases[name.strip()] = "strike" if is_struck else base.strip()
            if isinstance(node, nodes.target):
                labels += node["names"]
            else:
                labels = []

    def paragraph(self, node: nodes.Element) -> Paragraph:
        links: list[Link] = []
        return Paragraph(tidy(self._text(node, links)), tuple(links))

    def titled(self, text: str) -> tuple[str, str]:
        """Split "Title <target>" in two. The title is empty if there is only a target."""
        found = _TITLED.fullmatch(text.strip())
        return (found[1], found[2]) if found else ("", text.strip())

    def _text(self, parent: nodes.Element, links: list[Link]) -> str:
        parts = [""]
        for node in parent.children:
            text = self._shown(node, parts[-1], links)
            parts += [text] if text else []
        return "".join(parts)

    def _shown(self, node: nodes.Node, before: str, links: list[Link]) -> str:
        match node:
            case role():
                return self._role(node, before, links)
            case nodes.footnote_reference() | nodes.citation_reference():
                return superscript(before, node.astext(), is_note=True)
            case nodes.substitution_reference():
                return self._substituted(node, links)
            case nodes.reference():
                text = self._text(node, links)
                target = self.document.ids.get(self.document.nameids.get(node.get("refname")) or "", node)
                links += file_link(target.get("refuri", ""), tidy(text))
                return text
            case directive():
                return str(node["options"].get("alt", " "))
            case nodes.system_message():
                return ""
            case nodes.Element():
                return self._text(node, links)
        return node.astext()

    def _substituted(self, node: nodes.substitution_reference, links: list[Link]) -> str:
        name, definitions = node["refname"], self.document.substitution_defs
        name = name if name in definitions else self.document.substitution_names.get(name.lower())
        if name is None:  # Sphinx's configuration defines it
            self.left_out["undefined substitution"] += 1
            return f"|{node.astext()}|"
        text = self._text(definitions[name], links)
        self._room -= len(text) + len(definitions[name]) + 1
        if self._room < 0:
            raise InputError(f"its substitutions make it over {_MOST_GROWTH} times as long; write them out")
        return text

    def _role(self, node: role, before: str, links: list[Link]) -> str:
        name, text = self._bases.get(node["name"]) or node["name"].rpartition(":")[2], node.astext()
        if name in _STRUCK:
            return ""
        if name == "raw":
            self.left_out["raw block"] += 1
            return " "
        if name in ("sup", "superscript"):
            return superscript(before, text)
        if name in ("sub", "subscript"):
            return subscript(before, text)
        if name in _VERBATIM:
            return utils.unescape(str(node[0]), restore_backslashes=True) if name == "math" else text
        title, target = self.titled(text)
        if name in ("doc", "download"):
            links += file_link(target if name == "download" else f"{target}.rst", tidy(title or target))
        if title:
            return title
        if name in ("ref", "numref"):
            return self._titles.get(target.lower(), target)
        if name in ("guilabel", "menuselection"):
            return re.sub(r"&(?=\w)", "", text).replace("-->", ">")
        # Sphinx shows the last part of "~package.name", and "!" only turns the link off.
        if re.fullmatch(r"~[^\W\d][\w.]*(?:\(\))?|~\.[\w.]+", text):
            return text[1:].rpartition(".")[2]
        return _PREFIXES.get(name, "") + text.removeprefix("!")
