"""OpenDocument texts, spreadsheets and presentations."""

from collections.abc import Iterator
from zipfile import ZipFile

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office import flow
from hoptrail.index.formats.office.grids import Item
from hoptrail.index.formats.opendocument.names import attribute, children
from hoptrail.index.formats.opendocument.spreadsheets import sheets
from hoptrail.index.formats.opendocument.styles import Styles
from hoptrail.index.formats.opendocument.text import TextReader
from hoptrail.index.formats.packages import Element, local_name, open_package, parse_xml
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.spreadsheets.sheets import workbook_document

_MANIFEST = "META-INF/manifest.xml"
_SLIDE_FURNITURE = ("page-number", "footer", "header", "date-time")


def read_opendocument(data: bytes, file: File) -> list[Document]:
    with open_package(data) as archive:
        if _MANIFEST in archive.NameToInfo and b"encryption-data" in archive.read(_MANIFEST):
            raise InputError("it has a password; save it again without one")
        content = parse_xml(archive.read("content.xml"))
        shared = parse_xml(archive.read("styles.xml")) if "styles.xml" in archive.NameToInfo else content
        styles = Styles(*children(shared, "styles"), *children(content, "automatic-styles"))
        body = content.find("{*}body/{*}*")
        reader = TextReader(archive, body, styles)
        if local_name(body) == "spreadsheet":
            return [workbook_document(file, sheets(reader, body))]
        title = ""
        if local_name(body) == "text":
            blocks = flow.document_blocks(reader.body(body), _margins(archive, shared, content))
        else:
            blocks = list(_slides(reader, body))
            title = next((block.text for block in blocks if isinstance(block, Heading)), "") or file.title
        return [file_document(file, [*blocks, *reader.report()], title)]


def _margins(archive: ZipFile, shared: Element, content: Element) -> Iterator[Item]:
    """Yield the headers and footers of the pages in use."""
    reader = TextReader(archive, shared, Styles(*children(shared, "styles", "automatic-styles")))
    styles = [*content.iterfind("*/{*}style"), *shared.iterfind("*/{*}style")]
    pages = {attribute(page, "style:name"): page for page in shared.iterfind("*/{*}master-page")}
    used = {"Standard", *(attribute(style, "style:master-page-name") for style in styles)}
    used |= {attribute(pages[name], "style:next-style-name") for name in used & pages.keys()}
    for margin in (
        margin for name, page in pages.items() if name in used for margin in page.iterfind("{*}*")
    ):
        if (
            local_name(margin).startswith(("header", "footer"))
            and attribute(margin, "style:display") != "false"
        ):
            yield from reader.body(margin)
    yield from reader.report()


def _slides(reader: TextReader, body: Element) -> Iterator[Block]:
    for number, slide in enumerate(children(body, "page"), 1):
        if (
            reader.styles.of("drawing-page", attribute(slide, "draw:style-name")).get("visibility")
            == "hidden"
        ):
            yield LeftOut("hidden slide")
            continue
        shapes = [*slide.iterfind("{*}*"), *slide.iterfind("{*}notes/*")]
        titles = [shape for shape in shapes if attribute(shape, "presentation:class") == "title"][:1]
        others = (s for s in shapes if attribute(s, "presentation:class") not in _SLIDE_FURNITURE)
        yield Heading(1, reader.cell(titles).text, number)
        yield from flow.blocks(reader.body(shape for shape in others if shape not in titles), number)
    footers = [tidy(footer.text or "") for footer in children(body, "footer-decl")]
    if any(footers):  # they speak of the whole deck, so they come once, apart from any slide
        yield Heading(1, "")
        yield from map(Paragraph, dict.fromkeys(footers))
