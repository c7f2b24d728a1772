"""MediaWiki's XML dumps, and the wikitext of their pages."""

import calendar
import html
import json
import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document, Redirect
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import sections
from hoptrail.index.formats.web import html_blocks

_UNPRINTED = re.compile(
    r"<!--.*?-->|<ref\b[^>]*/>|<(ref|gallery|math|timeline|imagemap)\b.*?</\1>|__[A-Z]+__|'{2,}", re.DOTALL
)
_OTHER_NAMESPACE = re.compile(r"(?i:file|image|category|media):|[a-z]{2,3}(?:-[a-z]+)*:")
_APPENDICES = re.compile(
    r"references|notes|see also|external links|further reading|bibliography|sources", re.I
)
_UNSTATED_FIELD = re.compile(r"image|caption|alt$|logo|map|size|signature|flag|width|colou?r|style|^\d+$")
_KEPT_TAGS = ("table", "tr", "td", "th", "caption")
_WRAPPERS = re.compile(
    r"lang(?:-\w+)?|nowrap|nobr|small|big|transl|flag|flagcountry|sort|abbr|plainlist|flatlist"
)


def pages(stream: BufferedIOBase) -> Iterator[bytes]:
    """Each article or redirect as a line of JSON, in its last revision."""
    events = ElementTree.iterparse(stream, ("start", "end"))
    _, root = next(events)
    if root.tag.rpartition("}")[2] != "mediawiki":
        raise InputError("it is not a MediaWiki dump, the only XML that can be indexed")
    site = text = ""
    for event, element in events:
        tag = element.tag.rpartition("}")[2] if event == "end" else ""
        if tag == "base":
            site = (element.text or "").rpartition("/")[0]
        elif tag == "revision":
            text = element.findtext("{*}text") or ""
            element.clear()
        elif tag == "page":
            redirect = element.find("{*}redirect")
            if element.findtext("{*}ns", "0") == "0":
                target = None if redirect is None else redirect.get("title", "")
                fields = [element.findtext("{*}id"), element.findtext("{*}title", ""), site, target, text]
                yield json.dumps(fields).encode() + b"\n"
            root.clear()


def read_page(line: bytes, file: File) -> Document | Redirect:
    id, title, site, target, text = json.loads(line)
    if target is not None:
        return Redirect(title, target)
    source = f"{site}/{quote(title.replace(' ', '_'))}" if site else file.name
    return Document(id or title, title, (*sections(_blocks(text), title),), source, id=id)


def _blocks(wikitext: str) -> Iterator[Block]:
    import mwparserfromhell

    code = mwparserfromhell.parse(_UNPRINTED.sub("", wikitext), skip_style_tags=True)
    skipped_level = None
    # As HTML, its tables and links are read like those of any page.
    for block in html_blocks(re.sub(r"\n\s*\n", "<p>", _html(code))):
        if isinstance(block, Heading) and (skipped_level is None or block.level <= skipped_level):
            skipped_level = block.level if _APPENDICES.fullmatch(block.text) else None
        if skipped_level is None:
            yield block
    for box in code.ifilter_templates(recursive=False):
        if box.name.strip().lower().startswith("infobox"):
            yield Heading(1, "Infobox")
            yield from _fields(box)


def _fields(box: Any) -> Iterator[Paragraph]:
    for field in box.params:
        name = tidy(str(field.name).replace("_", " "))
        if not _UNSTATED_FIELD.search(name):
            parts = [b for b in html_blocks(_html(field.value)) if isinstance(b, Paragraph) and b.text]
            if parts:
                yield Paragraph(
                    f"{name}: {', '.join(p.text for p in parts)}", sum((p.links for p in parts), ())
                )


def _html(code: Any) -> str:
    return "".join(map(_node_html, code.nodes)) if code else ""


def _node_html(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return html.escape(node.value)
        case "HTMLEntity":
            return str(node)
        case "Heading":
            return f"<h{node.level}>{_html(node.title)}</h{node.level}>"
        case "ExternalLink":
            return _html(node.title)
        case "Wikilink" if not _OTHER_NAMESPACE.match(title := str(node.title).strip()):
            target = quote(title.partition("#")[0].replace("_", " "), safe="")
            # A link to a file drops its suffix, and a title may have a full stop of its own.
            return f'<a href="{target + ".html" if target else ""}">{_html(node.text or node.title)}</a>'
        case "Template":
            return _template_html(node)
        case "Tag":
            return _tag_html(node)
    return ""


def _tag_html(node: Any) -> str:
    tag = str(node.tag).lower()
    if tag not in _KEPT_TAGS:
        return {"li": "<p>", "dt": "<p>", "dd": "<p>", "br": " "}.get(tag, "") + _html(node.contents)
    inner = _html(node.contents)
    if tag == "td" and inner.startswith("+"):
        return f"<caption>{inner[1:]}</caption>"
    spans = "".join(
        f' {n}="{html.escape(str(node.get(n).value))}"' for n in ("rowspan", "colspan") if node.has(n)
    )
    return f"<{tag}{spans}>{inner}</{tag}>"


def _template_html(node: Any) -> str:
    """Templates cannot be expanded from a dump. These few carry words that a sentence needs."""
    name = tidy(str(node.name).replace("_", " ")).lower()
    values = [_html(field.value).strip() for field in node.params if not field.showkey]
    if name in ("convert", "cvt"):
        return " ".join(values[: 4 if values[2:] and values[2][:1].isdigit() and values[3:] else 2])
    if re.match(r"(?:birth|death|start|end|film) date|dts", name) and values:
        year, month, day = (*values, "", "")[:3]
        named = calendar.month_name[int(month)] if re.fullmatch(r"0?[1-9]|1[0-2]", month) else ""
        return f"{day.lstrip('0') if named else ''} {named} {year}".strip()
    if name in ("ubl", "hlist", "unbulleted list"):
        return ", ".join(values)
    if name in ("ndash", "snd", "spaced ndash", "mdash", "nbsp"):
        return " " if name == "nbsp" else " – "
    return (
        values[-1 if name.startswith(("lang", "transl", "sort")) else 0]
        if values and _WRAPPERS.fullmatch(name)
        else ""
    )
