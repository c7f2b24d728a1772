"""EPUB books."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote
from zipfile import ZipFile

import tinycss2
from selectolax.lexbor import LexborHTMLParser

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, LeftOut, Paragraph, tidy
from hoptrail.index.formats.decoding import as_text, decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.packages import Element, open_package, parse_xml, part_name
from hoptrail.index.formats.scripts import superscript
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.web import html_blocks

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_SELF_CLOSING = re.compile(r"""<([\w:-]++)((?:[^<>"'/]|"[^"<]*+"|'[^'<]*+'|/(?!>))*+)/>""")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_PAGE_NUMBERS = r"[epub\:type~=pagebreak], [role=doc-pagebreak]"
_NOTE_MARKS = r"[epub\:type~=noteref], [role=doc-noteref]"
_CHANGES_TEXT = re.compile(r"display\s*:\s*none|hidden|line-through|:\s*su(?:b|per)\b", re.IGNORECASE)
_SHIFT = re.compile(r"(?<![\w-])top\s*:\s*(-?)0?\.[2-9]\d*em")
_ROLE = "{http://www.idpf.org/2007/opf}role"


def read_epub(data: bytes, file: File) -> list[Document]:
    with open_package(data) as archive:
        names = set(archive.namelist())
        root = _xml(archive, _CONTAINER).find(".//{*}rootfile") if _CONTAINER in names else None
        if root is None or root.get("full-path") not in names:
            raise InputError("it has no package document, so it is not an EPUB book; export it again")
        book = _xml(archive, root.attrib["full-path"])
        chapters = _spine(book, root.attrib["full-path"])
        # Books without DRM list their obfuscated fonts there too.
        encrypted = (
            _xml(archive, _ENCRYPTION).findall(".//{*}CipherReference") if _ENCRYPTION in names else []
        )
        if any(unquote(reference.get("URI", "")) in chapters for reference in encrypted):
            raise InputError("it is locked with DRM; index a copy that has none")
        sheets = {name: _text_rules(archive.read(name)) for name in names if name.lower().endswith(".css")}
        blocks: list[Block] = [*_authors(book)]
        for path, media_type in chapters.items():
            if path not in names:
                blocks.append(LeftOut("missing chapter"))
            elif media_type.startswith("image/"):
                blocks.append(LeftOut("picture"))
            else:
                blocks += _chapter(decoded(archive.read(path)), path, sheets)
    return [file_document(file, blocks, tidy(book.findtext("{*}metadata//{*}title", "")))]


def _xml(archive: ZipFile, path: str) -> Element:
    return parse_xml(decoded(archive.read(path)).lstrip().encode(), "utf-8")


def _spine(book: Element, path: str) -> dict[str, str]:
    """Return the path and media type of each chapter, in reading order, without the navigation document."""
    manifest = {item.get("id"): item for item in book.iterfind("{*}manifest/{*}item")}
    chapters = {}
    for reference in book.iterfind("{*}spine/{*}itemref"):
        item = manifest.get(reference.get("idref"), reference)
        if "nav" not in item.get("properties", "").split():
            chapters[part_name(path, item.get("href", ""))] = item.get("media-type", "")
    return chapters


def _authors(book: Element) -> Iterator[Paragraph]:
    """A creator may be a translator or an illustrator, which is not to be called the author."""
    refinements = book.iterfind("{*}metadata/{*}meta[@property='role']")
    roles = {meta.get("refines"): tidy(meta.text or "") for meta in refinements}
    for creator in book.iterfind("{*}metadata//{*}creator"):
        role = creator.get(_ROLE) or roles.get(f"#{creator.get('id')}", "aut")
        name = tidy(creator.text or "")
        if role == "aut" and name and not name.startswith("Unknown"):
            yield Paragraph(f"Author: {name}")


def _text_rules(sheet: bytes) -> str:
    """Return the few rules that hide, strike or raise text, since every chapter reads them again."""
    rules = tinycss2.parse_stylesheet(as_text(sheet), skip_comments=True, skip_whitespace=True)
    sources = (rule.serialize() for rule in rules if rule.type == "qualified-rule")
    return "".join(filter(_CHANGES_TEXT.search, map(_with_shift_as_script, sources)))


def _with_shift_as_script(rule: str) -> str:
    """LibreOffice makes a superscript or a subscript by shifting smaller text off the line."""
    shift = _SHIFT.search(rule)
    if not (shift and "relative" in rule and "font-size" in rule):
        return rule
    return f"{rule.removesuffix('}')}; vertical-align: {'super' if shift[1] else 'sub'}}}"


def _chapter(markup: str, path: str, sheets: Mapping[str, str]) -> Iterator[Block]:
    # An HTML parser takes <title/> for an opening tag, and CDATA for a comment.
    markup = _CDATA.sub(lambda found: html.escape(found[1], quote=False), markup)
    page = LexborHTMLParser(_SELF_CLOSING.sub(r"<\1\2></\1>", markup))
    for number in reversed(page.css(_PAGE_NUMBERS)):
        if len(number.text().split()) <= 2:  # some books wrap a whole page in the mark
            number.decompose()
    for mark in reversed(page.css(_NOTE_MARKS)):
        raised = mark.parent
        whole = raised if raised and raised.tag == "sup" and raised.text() == mark.text() else mark
        whole.replace_with(superscript("", mark.text(), is_note=True).rstrip())
    # A book's spans are runs of formatting, which may start inside a word, and not a web page's boxes.
    for span in page.css("span:not([style])"):
        span.attrs["style"] = ""
    linked = dict.fromkeys(link.attributes["href"] or "" for link in page.css("link[rel=stylesheet][href]"))
    rules = "".join(sheets.get(part_name(path, href), "") for href in linked)
    for block in html_blocks(f"<style>{rules}</style>{page.html}"):
        # Links lead to the book's own chapters, whose file names could be taken for other documents.
        yield replace(block, links=()) if isinstance(block, Paragraph) else block
