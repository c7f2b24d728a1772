"""RTF files.

They are parsed here, because converters to plain text, such as striprtf, keep hidden and struck-out
text and lose the shape of tables.
"""

from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office.flow import document_blocks
from hoptrail.index.formats.rtf.groups import parse
from hoptrail.index.formats.rtf.header import Header
from hoptrail.index.formats.rtf.story import Shared, Story
from hoptrail.index.formats.sections import file_document


def read_rtf(data: bytes, file: File) -> list[Document]:
    document = parse(data)
    shared = Shared(Header(document))
    body = Story(shared).read(document, {})
    return [file_document(file, document_blocks(body, shared.margins))]
