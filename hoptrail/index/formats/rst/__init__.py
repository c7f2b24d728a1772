"""reStructuredText files, with Sphinx's roles and directives."""

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.rst.parsing import parse
from hoptrail.index.formats.rst.tree import TreeReader
from hoptrail.index.formats.sections import file_document


def read_rst(data: bytes, file: File) -> list[Document]:
    text = decoded(data)
    try:
        reader = TreeReader(parse(text), len(text))
        return [file_document(file, reader.blocks(reader.document), date=reader.date())]
    except RecursionError:
        raise InputError("its lists, quotes or substitutions are nested too deeply; flatten them") from None
