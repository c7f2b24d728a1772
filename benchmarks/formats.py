"""Build time and index size for a file of each format, and for one ten times as large.

python benchmarks/formats.py --items 500

An item is a section with a paragraph and a table's row, or only the row where a format is a table.
"""

import argparse
import json
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import docx
import openpyxl
import pptx
import xlwt
import yaml
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import LongTable, Paragraph, SimpleDocTemplate

from hoptrail.core.settings import Settings
from hoptrail.index.build import Builder

Rows = Sequence[Sequence[str]]
Writer = Callable[[Path, Rows], object]

HEADER = ("Name", "City", "Note")
ODF = "".join(
    f' xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text", "table")
)


def each(template: str, rows: Rows) -> str:
    return "".join(template.format(*row) for row in rows)


def as_text(section: str = "", head: str = "", row: str = "", end: str = "", start: str = "") -> Writer:
    return lambda path, rows: path.write_text(start + each(section, rows) + head + each(row, rows) + end)


def records(rows: Rows) -> list[dict[str, str]]:
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def zipped(path: Path, members: dict[str, str]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def word(path: Path, rows: Rows) -> None:
    document = docx.Document()
    for row in rows:
        document.add_paragraph(row[2])
    for line, row in zip(document.add_table(len(rows) + 1, 3).rows, [HEADER, *rows], strict=True):
        for cell, text in zip(line.cells, row, strict=True):
            cell.text = text
    document.save(path)


def slides(path: Path, rows: Rows) -> None:
    deck = pptx.Presentation()
    for start in range(0, len(rows), 10):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = (
            rows[start][0],
            each("{2}\n", rows[start : start + 10]),
        )
    deck.save(path)


def workbook(path: Path, rows: Rows) -> None:
    book = openpyxl.Workbook()
    for row in [HEADER, *rows]:
        book.active.append(row)
    book.save(path)


def old_workbook(path: Path, rows: Rows) -> None:
    sheet = (book := xlwt.Workbook()).add_sheet("Staff")
    for number, row in enumerate([HEADER, *rows]):
        for column, text in enumerate(row):
            sheet.write(number, column, text)
    book.save(path)


def pdf(path: Path, rows: Rows) -> None:
    style = getSampleStyleSheet()["BodyText"]
    table = LongTable([HEADER[:2], *(row[:2] for row in rows)], colWidths=150, rowHeights=18, repeatRows=1)
    SimpleDocTemplate(str(path)).build([*(Paragraph(row[2], style) for row in rows), table])


def opendocument(path: Path, rows: Rows) -> None:
    kind = {".odt": "text", ".ods": "spreadsheet"}[path.suffix]
    line = (
        f"<table:table-row>{'<table:table-cell><text:p>{}</text:p></table:table-cell>' * 3}</table:table-row>"
    )
    body = each("<text:p>{2}</text:p>", rows) * (kind == "text")
    body = f"<office:{kind}>{body}<table:table>{each(line, [HEADER, *rows])}</table:table></office:{kind}>"
    content = f"<office:document-content{ODF}><office:body>{body}</office:body></office:document-content>"
    zipped(path, {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def epub(path: Path, rows: Rows) -> None:
    container = '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    container += '<rootfile full-path="book.opf"/></rootfiles></container>'
    package = '<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest>'
    package += '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
    package += '<spine><itemref idref="a"/></spine></package>'
    chapter = f"<html><body>{each('<h2>{0}</h2><p>{2}</p>', rows)}</body></html>"
    zipped(path, {"META-INF/container.xml": container, "book.opf": package, "a.xhtml": chapter})


def notebook(path: Path, rows: Rows) -> None:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": each("## {0}\n{2}", [row])} for row in rows]
    path.write_text(json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}))


MARKDOWN = as_text("## {0}\n\n{2}\n\n", "|Name|City|Note|\n|-|-|-|\n", "|{}|{}|{}|\n")
WRITERS: dict[str, Writer] = {
    "txt": as_text("{2}\n\n"),
    "md": MARKDOWN,
    "mdx": MARKDOWN,
    "rst": as_text(
        "{0}\n------------\n\n{2}\n\n", ".. csv-table::\n   :header: Name, City, Note\n\n", "   {}, {}, {}\n"
    ),
    "adoc": as_text("== {0}\n\n{2}\n\n", "|===\n|Name|City|Note\n\n", "|{}|{}|{}\n", "|===\n"),
    "html": as_text(
        "<h2>{0}</h2><p>{2}", "<table><tr><th>Name<th>Link", '<tr><td>{0}<td><a href="{0}.html">More</a>'
    ),
    "csv": as_text(head="Name,City,Note\n", row="{},{},{}\n"),
    "json": lambda path, rows: path.write_text(json.dumps(records(rows), indent=1)),
    "jsonl": as_text('{{"title": "{0}", "text": "{2}"}}\n'),
    "yaml": lambda path, rows: path.write_text(yaml.dump(records(rows))),
    "toml": as_text('[[staff]]\nname = "{}"\ncity = "{}"\nnote = "{}"\n'),
    "ipynb": notebook,
    "eml": as_text("{2}\n\n", start="From: al@example.org\nSubject: Staff\n\n"),
    "mbox": as_text(
        "From al@example.org Mon Jan  1 00:00:00 2024\nFrom: al@example.org\nSubject: {0}\n\n{2}\n\n"
    ),
    "rtf": as_text(
        r"\pard {2}\par ",
        row=r"\trowd\cellx9\cellx99\intbl {0}\cell {1}\cell\row ",
        start=r"{\rtf1 ",
        end="}",
    ),
    "epub": epub,
    "docx": word,
    "pptx": slides,
    "xlsx": workbook,
    "xls": old_workbook,
    "odt": opendocument,
    "ods": opendocument,
    "pdf": pdf,
}


def measured(suffix: str, items: int) -> tuple[float, int]:
    """Return the CPU seconds and the bytes of a build without vectors."""
    rows = [
        (f"Keeper {n}", f"Town {n % 97}", f"Keeper {n} has tended light {n * 7} since {1950 + n % 70}.")
        for n in range(items)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        WRITERS[suffix](source := Path(scratch, f"staff.{suffix}"), rows)
        started = time.process_time()
        manifest = Builder(Path(scratch, "index"), Settings.load(), dense=False).build([source]).manifest
        return time.process_time() - started, sum(
            f.size for part in manifest.parts for f in part.files.values()
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=500)
    items = parser.parse_args().items
    print(f"| Format | Seconds for {10 * items:,} items | Times that for {items:,} | Size, likewise |")
    print("|---|---|---|---|")
    for suffix in WRITERS:
        measured(suffix, 10)  # so that no import is timed
        (short, small), (long, large) = measured(suffix, items), measured(suffix, 10 * items)
        print(f"| {suffix} | {long:.2f} | {long / short:.1f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
