"""PDF files, which hold placed letters. Headings, paragraphs and tables are told from the layout."""

from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.file import File
from hoptrail.index.formats.pdf import ocr
from hoptrail.index.formats.pdf.document import blocks_of
from hoptrail.index.formats.pdf.layout import Page
from hoptrail.index.formats.pdf.words import read_page
from hoptrail.index.formats.sections import file_document


def read_pdf(data: bytes, file: File) -> list[Document]:
    with _opened(data) as pdf:
        pdf.init_forms()
        pages = [_page(pdf, number) for number in range(1, len(pdf) + 1)]
        left_out = Counter(attachment=pdf.count_attachments())
    if not any(page.words or page.turned for page in pages) and any(page.is_scan for page in pages):
        raise InputError("it has no text, and is probably a scan; to read scans, run `pip install '.[ocr]'`")
    for page in pages:
        left_out += page.left_out + Counter({"scanned page": page.is_scan})
    return [file_document(file, [*blocks_of(pages), *(LeftOut(*counted) for counted in left_out.items())])]


def _opened(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError("it is locked with a password; save a copy without one") from error
        raise


def _page(pdf: Any, number: int) -> Page:
    with closing(pdf[number - 1]) as source:
        page = read_page(source, number)
        if not (page.is_scan and ocr.is_installed()):
            return page
        scan = ocr.recognised(source, number)
    # A photograph under a few typed words is no scan.
    if len(scan.words) > len(page.words):
        scan.left_out = page.left_out
        return scan
    page.is_scan = False
    page.left_out["picture"] += 1
    return page
