"""AsciiDoc files, which are translated to HTML line by line, as Asciidoctor reads them.

No Python library will do. `asciidoc` is under the GPL, `asciidoctrine` is an alpha release that takes
seconds for a few pages, and `all2md` keeps struck-out text and false conditional branches, and breaks up
tables that have one cell a line.
"""

from hoptrail.index.documents import Document
from hoptrail.index.formats.asciidoc.structure import Translator
from hoptrail.index.formats.blocks import Heading, LeftOut
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.web import html_blocks


def read_asciidoc(data: bytes, file: File) -> list[Document]:
    translator = Translator(decoded(data))
    blocks = list(html_blocks(translator.html()))
    title = next((block.text for block in blocks if isinstance(block, Heading) and block.level == 1), "")
    left_out = [LeftOut(kind, count) for kind, count in translator.source.left_out.items()]
    return [file_document(file, [*blocks, *left_out], title, translator.source.attributes.get("revdate", ""))]
