"""The reader of each kind of document, by its file's suffix."""

from collections.abc import Callable, Iterable
from functools import partial
from pkgutil import resolve_name

from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File

FileReader = Callable[[bytes, File], Iterable[Document]]


def _reader(name: str, mebibytes: int) -> tuple[FileReader, int]:
    """Return a reader that is imported when first used, so that no command waits for all of them."""
    return partial(_read, f"{__package__}.{name}"), mebibytes * 2**20


def _read(name: str, data: bytes, file: File) -> Iterable[Document]:
    read: FileReader = resolve_name(name)
    return read(data, file)


DOCUMENT_READERS: dict[str, tuple[FileReader, int]] = {
    ".txt": _reader("notes:read_text", 16),
    **dict.fromkeys([".md", ".markdown"], _reader("markdown:read_markdown", 16)),
    ".mdx": _reader("markdown:read_mdx", 16),
    ".rst": _reader("rst:read_rst", 16),
    **dict.fromkeys([".adoc", ".asciidoc"], _reader("asciidoc:read_asciidoc", 16)),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _reader("web:read_html", 16)),
    ".ipynb": _reader("notebooks:read_notebook", 64),
    ".eml": _reader("mail:read_mail", 64),
    ".mbox": _reader("mail:read_mailbox", 256),
    **dict.fromkeys([".csv", ".tsv"], _reader("delimited:read_csv", 16)),
    ".json": _reader("structured:read_json", 64),
    **dict.fromkeys([".yaml", ".yml"], _reader("structured:read_yaml", 16)),
    ".toml": _reader("structured:read_toml", 16),
    **dict.fromkeys([".xlsx", ".xlsm"], _reader("spreadsheets.xlsx:read_xlsx", 16)),
    ".xls": _reader("spreadsheets.xls:read_xls", 64),
    ".docx": _reader("word:read_word", 256),
    ".pptx": _reader("slides:read_slides", 256),
    **dict.fromkeys([".odt", ".ods", ".odp"], _reader("opendocument:read_opendocument", 256)),
    ".rtf": _reader("rtf:read_rtf", 64),
    ".epub": _reader("epub:read_epub", 256),
    ".pdf": _reader("pdf:read_pdf", 256),
}
"""Each with the size of the largest file that it takes."""
