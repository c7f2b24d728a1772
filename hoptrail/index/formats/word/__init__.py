"""Word files.

The XML is read directly, because converters such as Mammoth drop what decides the text that a reader
sees: hidden styles, list numbers, fields and equations.
"""

from collections.abc import Iterator

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office.flow import document_blocks
from hoptrail.index.formats.office.parts import Part, is_on, main_part, value
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.word.notes import Notes
from hoptrail.index.formats.word.numbering import Numbering
from hoptrail.index.formats.word.story import Story
from hoptrail.index.formats.word.styles import Styles


def read_word(data: bytes, file: File) -> list[Document]:
    document = main_part(data, "document")
    styles = Styles(document.of_kind("styles").root)
    numbering = Numbering(document.of_kind("numbering").root, styles)
    notes = Notes(document)
    body = list(Story(document, styles, numbering, notes).items(document.root))
    margins = [
        item for part in _margins(document) for item in Story(part, styles, numbering, notes).items(part.root)
    ]
    comments = LeftOut("comment", len(document.of_kind("comments").root))
    return [file_document(file, [*document_blocks(body, margins), comments])]


def _margins(document: Part) -> Iterator[Part]:
    """Yield the page headers and footers in use. Word keeps those that were switched off, too."""
    has_even = is_on(value(document.of_kind("settings").root, "evenAndOddHeaders"))
    for section in document.root.iter("sectPr"):
        in_use = {"default": True, "even": has_even, "first": is_on(value(section, "titlePg"))}
        for reference in (*section.findall("headerReference"), *section.findall("footerReference")):
            part = document.related(reference.get("r:id"))
            if in_use.get(reference.get("type", "default")) and not part.was_read:
                part.was_read = True
                yield part
