"""Docutils' parser, made to accept any role or directive, and to open no file and no URL.

Each Sphinx project may define its own markup, so nothing is refused for being unknown.
"""

import re
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, states
from docutils.statemachine import StringList, string2lines
from docutils.transforms.references import Footnotes

_DIRECTIVE = re.compile(r"(?:\.\.|\|) +(\w[\w.+:-]{0,80}?) ?::(?!\S)")
_PARSED_BY_DOCUTILS = {"table", "list-table", "csv-table", "replace", "unicode"}
_OPTION = re.compile(r":([\w-]+):(?: +(.*))?")
CODE = {"code", "code-block", "sourcecode", "code-tab", "code-cell", "math", "doctest", "testcode"}
CODE |= {"testoutput", "ipython", "prompt", "productionlist", "graphviz", "mermaid", "uml"}
# These have no argument, so their text may start on the line of their name.
ADMONITIONS = {"attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning"}
_PROSE = {*ADMONITIONS, "seealso", "epigraph", "highlights", "pull-quote", "parsed-literal", "line-block"}
INCLUDES = {"include", "literalinclude", "mdinclude"}
UNSHOWN = {"contents", "sectnum", "meta", "index", "highlight", "default-role", "role", "title", "todo"}
UNSHOWN |= {"currentmodule", "default-domain", "program", "tabularcolumns", "target-notes"}
UNSHOWN |= {"testsetup", "testcleanup", "sectionauthor", "moduleauthor", "codeauthor", "spelling", "date"}
# The time to match inline markup grows with the square of a paragraph's length.
_STRETCH = re.compile(r".{1,5000}(?:\s|\Z)|.{5000}", re.DOTALL)
_LINES_AHEAD = 200
# An item that is numbered "#." would start again from 1.
_BLOCK_START = re.compile(r"(?!\(?#)\S")


class directive(nodes.General, nodes.Element):
    """A directive's `name`, `options` and `source`, with its argument and content as children."""


class role(nodes.Inline, nodes.TextElement):
    """Interpreted text, with the `name` of its role."""


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower().rpartition(":")[2]
        argument, options, start = self._head(has_argument=name not in _PROSE)
        content = self.content[start:]
        # Docutils' "class" styles the next block, while Sphinx's describes a Python class.
        if self.name == "class" and not content and re.fullmatch(r"[a-z\d -]+", argument):
            return []
        node = directive(name=name, argument=argument, options=options, source="\n".join(content))
        if name not in {*CODE, *INCLUDES, *UNSHOWN, "raw", "toctree"}:
            inline, _ = self.state.inline_text(argument, self.lineno)
            node += nodes.caption("", "", *inline)
            self.state.nested_parse(content, self.content_offset + start, node, match_titles=name == "only")
        return [node] if not isinstance(self.state, states.SubstitutionDef) else [nodes.inline("", "", node)]

    def _head(self, has_argument: bool) -> tuple[str, dict[str, str], int]:
        """Return the argument, the options and the number of lines that they take."""
        lines = list(self.content)
        first_line, _, rest = self.block_text.partition("\n")
        on_first_line = bool(first_line.partition("::")[2].strip())
        if not on_first_line and not rest.partition("\n")[0].strip():
            return "", {}, 0
        at = 0
        if has_argument and on_first_line:
            while at < len(lines) and lines[at].strip() and not (at and _OPTION.fullmatch(lines[at])):
                at += 1
                if self.name.lower() in CODE:  # a language is one word, and the code may follow at once
                    break
        argument, options, name = "\n".join(lines[:at]), {}, ""
        for line in lines[at:]:
            option = _OPTION.fullmatch(line)
            if option:
                name = option[1]
                options[name] = option[2] or ""
            elif name and line.startswith(" "):
                options[name] += line
            else:
                break
            at += 1
        return argument, options, at


class _Lines(StringList):
    """A file's lines, of which "all the rest" is only the next few blocks.

    Docutils copies the rest of the file for each list, which takes quadratic time. A list that is cut
    between two items simply starts again.
    """

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self.data[index]
        start, stop = index.start or 0, index.stop
        if stop is None:
            stop = start + _LINES_AHEAD
            while stop < len(self.data) and not _BLOCK_START.match(self.data[stop]):
                stop += 1
        lines = StringList(self.data[start:stop], None, self.items[start:stop], self, start)
        if index.stop is None and stop < len(self.data):
            # A list that ran out of lines would skip the next. One that meets a rule hands it back.
            lines.data.append("----")
            lines.items.append(self.items[stop])
        return lines


def parse(text: str) -> nodes.document:
    """Parse `text` with default settings, which no docutils.conf changes."""
    for name in {name.lower() for name in _DIRECTIVE.findall(text)} - _PARSED_BY_DOCUTILS:
        directives.register_directive(name, _AnyDirective)
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = utils.Reporter.SEVERE_LEVEL + 1
    document = utils.new_document("", settings)
    # Parser.parse would drop the whole file for one long line, which does no harm when read in stretches.
    lines = _Lines(string2lines(text, settings.tab_width, convert_whitespace=True), source="")
    states.RSTStateMachine(states.state_classes, "Body").run(lines, document, inliner=_inliner())
    Footnotes(document).apply()
    return document


def _inliner() -> states.Inliner:
    # Inliner builds its patterns from the attributes of its own class alone, so a subclass has none.
    inliner: Any = states.Inliner()
    parse_stretch = inliner.parse

    def parse_in_stretches(text: str, *place: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
        return [node for stretch in _STRETCH.findall(text) for node in parse_stretch(stretch, *place)[0]], []

    def interpreted(source: str, text: str, name: str, line: int) -> tuple[list[role], list[nodes.Node]]:
        return [role(source, text, name=name.lower())], []

    inliner.parse, inliner.interpreted = parse_in_stretches, interpreted
    return inliner  # type: ignore[no-any-return]
