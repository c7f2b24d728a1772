"""The nodes that mwparserfromhell finds, written as HTML."""

import html
import re
from typing import Any
from urllib.parse import quote

from hoptrail.index.formats.blocks import tidy
from hoptrail.index.formats.wikitext.gaps import SEAM, UNKNOWN, mended, without_seams
from hoptrail.index.formats.wikitext.templates import Arguments, expansion

_OTHER_NAMESPACE = re.compile(r"(?i:file|image|category|media):|[a-z]{2,3}(?:-[a-z]+)*:")
_KEPT_TAGS = (
    *("table", "tr", "td", "th", "caption", "p", "div", "blockquote"),
    *("sup", "sub", "s", "del", "strike", "b"),
)
_BREAKS = {"li": "<p>", "dt": "<p>", "dd": "<p>", "br": "<br>"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|\bsortkey\b", re.IGNORECASE)


def as_html(code: Any) -> str:
    """Write parsed wikitext as the HTML that a reader would be shown, as far as a dump tells."""
    return mended(_html(code))


def _html(code: Any) -> str:
    return "".join(map(_node_html, code.nodes)) if code else ""


def _node_html(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return html.escape(node.value, quote=False)
        case "HTMLEntity":
            return html.escape(html.unescape(str(node)), quote=False)
        case "Heading":
            return f"<h{node.level}>{_html(node.title)}</h{node.level}>"
        case "ExternalLink":
            return _html(node.title)
        case "Wikilink" if not _OTHER_NAMESPACE.match(title := str(node.title).strip()):
            target = quote(title.partition("#")[0].replace("_", " "), safe="")
            # A link to a file drops its suffix, and a title may have a full stop of its own.
            return f'<a href="{target + ".html" if target else ""}">{_html(node.text or node.title)}</a>'
        case "Template":
            return f"{SEAM}{_template_html(node)}{SEAM}"
        case "Tag":
            return _tag_html(node)
    return ""


def _tag_html(node: Any) -> str:
    tag = str(node.tag).lower()
    attributes = {str(given.name).strip().lower(): str(given.value) for given in node.attributes}
    if _HIDING.search(f"{attributes.get('style')} {attributes.get('class')}"):
        return ""
    inner = _html(node.contents)
    if tag == "math" and "\\" in inner:
        return UNKNOWN
    if tag not in _KEPT_TAGS:
        return _BREAKS.get(tag, "") + inner
    # The parser takes a table's caption for a cell.
    if tag == "td" and str(node).startswith("|+"):
        return f"<caption>{inner.removeprefix('+')}</caption>"
    kept = (name for name in ("rowspan", "colspan", "scope") if name in attributes)
    written = "".join(f' {name}="{html.escape(attributes[name])}"' for name in kept)
    return f"<{tag}{written}>{inner}</{tag}>"


def _template_html(node: Any) -> str:
    # A parser function has its first argument after a colon, as in {{formatnum:1200}}.
    name, colon, first = without_seams(_html(node.name)).partition(":")
    name = tidy(name.replace("_", " "))
    expand = expansion(name)
    if expand is None:
        return ""
    given = {str(field.name).strip(): without_seams(_html(field.value)).strip() for field in node.params}
    return expand(Arguments(name, {"1": first.strip()} if colon else given))
