"""PowerPoint files."""

from collections.abc import Iterable, Iterator
from typing import Any

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.packages import package
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import table


def read_slides(data: bytes, file: File) -> list[Document]:
    import pptx

    blocks: list[Block] = []
    for page, slide in enumerate(pptx.Presentation(package(data)).slides, 1):
        if slide.element.get("show") == "0":
            continue
        heading = slide.shapes.title
        blocks.append(Heading(1, tidy(heading.text) if heading is not None else "", page))
        blocks += _shapes((shape for shape in slide.shapes if shape != heading), page)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            blocks += (Paragraph(tidy(paragraph.text), page=page) for paragraph in notes.paragraphs)
    return [file_document(file, blocks, (blocks[0].text if blocks else "") or file.title)]


def _shapes(shapes: Iterable[Any], page: int) -> Iterator[Paragraph]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, page)
        elif getattr(shape, "has_table", False):
            yield from table(([cell.text for cell in row.cells] for row in shape.table.rows), page=page)
        elif shape.has_text_frame:
            yield from (
                Paragraph(tidy(paragraph.text), page=page) for paragraph in shape.text_frame.paragraphs
            )
