"""Excel workbooks, in the current format and in the binary one."""

from zipfile import ZipFile

from hoptrail.index.documents import Document
from hoptrail.index.formats.excel.xls import xls_sheets
from hoptrail.index.formats.excel.xlsx import Workbook
from hoptrail.index.formats.file import File
from hoptrail.index.formats.packages import package
from hoptrail.index.formats.sheets import workbook_document


def read_workbook(data: bytes, file: File) -> list[Document]:
    with ZipFile(package(data)) as archive:
        return [workbook_document(file, Workbook(archive).sheets())]


def read_xls(data: bytes, file: File) -> list[Document]:
    return [workbook_document(file, xls_sheets(data))]
