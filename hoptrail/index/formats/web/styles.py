"""The few CSS properties that decide whether, and how, a reader sees an element's text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Flag, auto
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError


class Look(Flag):
    PLAIN = 0
    HIDDEN = auto()
    STRUCK = auto()
    RAISED = auto()
    LOWERED = auto()
    BOLD = auto()


_LOOKS = {
    "display": {"none": Look.HIDDEN},
    "visibility": {"hidden": Look.HIDDEN, "collapse": Look.HIDDEN},
    "mso-hide": {"all": Look.HIDDEN},
    "text-decoration": {"line-through": Look.STRUCK},
    "text-decoration-line": {"line-through": Look.STRUCK},
    "vertical-align": {"super": Look.RAISED, "sub": Look.LOWERED},
    "font-weight": dict.fromkeys(["bold", "bolder", "600", "700", "800", "900"], Look.BOLD),
}
_TAGS = {
    **dict.fromkeys(["del", "s", "strike"], Look.STRUCK),
    **dict.fromkeys(["b", "strong"], Look.BOLD),
    "sup": Look.RAISED,
    "sub": Look.LOWERED,
}
# The common frameworks' names, whose style sheets a saved page lacks. "hidden md:block" shows on a desktop.
_HIDING_CLASSES = frozenset(["hidden", "d-none", "is-hidden"])
_RESPONSIVE_CLASS = re.compile(r"(?:sm|md|lg|xl)[:-](?!none|hidden)")

Declarations = dict[str, Look]


class Styles:
    def __init__(self, page: LexborHTMLParser) -> None:
        self._declared: dict[int, Declarations] = defaultdict(dict)
        rules = [rule for sheet in page.css("style") for rule in _rules(sheet)]
        for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
            with suppress(SelectolaxError):  # a browser, too, skips a selector that it does not know
                for node in page.css(selector):
                    self._declared[node.mem_id] |= declarations
        controls = (node.attributes["aria-controls"] or "" for node in page.css("[aria-controls]"))
        self._panels = {id for ids in controls for id in ids.split()}

    def look(self, node: LexborNode, attributes: dict[str, str | None]) -> Look:
        look = _TAGS.get(node.tag or "", Look.PLAIN)
        if not (attributes or self._declared):
            return look
        declared = self._declared.get(node.mem_id, {}) | _inline(attributes.get("style") or "")
        for found in declared.values():
            look |= found
        classes = attributes.get("class") or ""
        by_class = not _HIDING_CLASSES.isdisjoint(classes.split()) and not _RESPONSIVE_CLASS.search(classes)
        if "display" not in declared and (
            by_class or attributes.get("hidden", "until-found") != "until-found"
        ):
            look |= Look.HIDDEN
        # A click opens these.
        opens = attributes.get("role") == "tabpanel" or attributes.get("id") in self._panels
        return look & ~Look.HIDDEN if opens else look


def _rules(sheet: LexborNode) -> Iterator[tuple[str, Declarations]]:
    """Yield the rules that hold on any screen."""
    if (sheet.attributes.get("media") or "all") in ("all", "screen"):
        for rule in tinycss2.parse_stylesheet(sheet.text(), skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
                yield tinycss2.serialize(rule.prelude).strip(), declarations


@lru_cache(1024)
def _inline(style: str) -> Declarations:
    return _declarations(style)


def _declarations(source: Any) -> Declarations:
    found = {}
    for item in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True):
        if item.type == "declaration" and (looks := _LOOKS.get(item.lower_name)):
            values = tinycss2.serialize(item.value).lower().split()
            found[item.lower_name] = next((looks[value] for value in values if value in looks), Look.PLAIN)
    return found


def _specificity(selector: str) -> tuple[int, int]:
    first = selector.partition(",")[0]
    return first.count("#"), len(re.findall(r"[.\[:]", first))
