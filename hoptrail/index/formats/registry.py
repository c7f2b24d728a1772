"""The reader of each kind of document, by its file's suffix."""

from collections.abc import Callable, Iterable

from hoptrail.index.documents import Document
from hoptrail.index.formats import (
    asciidoc,
    delimited,
    epub,
    excel,
    mail,
    markdown,
    notebooks,
    notes,
    opendocument,
    pdf,
    rst,
    rtf,
    slides,
    structured,
    web,
    word,
)
from hoptrail.index.formats.file import File

FileReader = Callable[[bytes, File], Iterable[Document]]

_MIB = 2**20
DOCUMENT_READERS: dict[str, tuple[FileReader, int]] = {
    ".txt": (notes.read_text, 16 * _MIB),
    **dict.fromkeys([".md", ".markdown"], (markdown.read_markdown, 16 * _MIB)),
    ".mdx": (markdown.read_mdx, 16 * _MIB),
    ".rst": (rst.read_rst, 16 * _MIB),
    **dict.fromkeys([".adoc", ".asciidoc"], (asciidoc.read_asciidoc, 16 * _MIB)),
    **dict.fromkeys([".html", ".htm", ".xhtml"], (web.read_html, 16 * _MIB)),
    ".ipynb": (notebooks.read_notebook, 64 * _MIB),
    ".eml": (mail.read_mail, 64 * _MIB),
    ".mbox": (mail.read_mailbox, 256 * _MIB),
    **dict.fromkeys([".csv", ".tsv"], (delimited.read_csv, 16 * _MIB)),
    ".json": (structured.read_json, 64 * _MIB),
    **dict.fromkeys([".yaml", ".yml"], (structured.read_yaml, 16 * _MIB)),
    ".toml": (structured.read_toml, 16 * _MIB),
    **dict.fromkeys([".xlsx", ".xlsm"], (excel.read_workbook, 16 * _MIB)),
    ".xls": (excel.read_xls, 64 * _MIB),
    ".docx": (word.read_word, 256 * _MIB),
    ".pptx": (slides.read_slides, 256 * _MIB),
    **dict.fromkeys([".odt", ".ods", ".odp"], (opendocument.read_opendocument, 256 * _MIB)),
    ".rtf": (rtf.read_rtf, 64 * _MIB),
    ".epub": (epub.read_epub, 256 * _MIB),
    ".pdf": (pdf.read_pdf, 256 * _MIB),
}
"""Each with the size of the largest file that it takes."""
