from io import BytesIO
from zipfile import ZipFile

import pytest

from hoptrail.core.errors import InputError
from hoptrail.index.formats.epub import read_epub
from hoptrail.index.formats.file import File

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:title>Café Life</dc:title><dc:creator>Ann Reid</dc:creator>
<dc:creator id="t">Bob Li</dc:creator><meta refines="#t" property="role">trl</meta></metadata>
<manifest><item id="a" href="a.xhtml"/><item id="z" href="../Text/z%201.xhtml"/>
<item id="nav" href="nav.xhtml" properties="nav"/></manifest>
<spine><itemref idref="nav"/><itemref idref="z"/><itemref idref="a"/><itemref idref="z"/></spine></package>"""


def book(first, others=None, encoding="utf-8"):
    def page(body):
        head = '<title/><script src="a.js"/><link rel="stylesheet" href="../OPS/book.css"/>'
        return f'<html xmlns="http://www.w3.org/1999/xhtml"><head>{head}</head><body>{body}</body></html>'

    members = {
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": PACKAGE,
        "OPS/nav.xhtml": page("<p>Contents</p>"),
        "OPS/a.xhtml": page("<h1>Later</h1><p>Zoë left.</p>"),
        "Text/z 1.xhtml": page(f"<h1>Early</h1>{first}"),
    } | (others or {})
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name, text in members.items():
            if text is not None:
                archive.writestr(name, text.encode(encoding))
    (only,) = read_epub(data.getvalue(), File("book.epub", "/book.epub", "book.epub", named=True))
    return only


def encryption(path):
    cipher = (
        f'<CipherData xmlns="http://www.w3.org/2001/04/xmlenc#"><CipherReference URI="{path}"/></CipherData>'
    )
    return {"META-INF/encryption.xml": f"<encryption>{cipher}</encryption>"}


def test_a_real_book_is_read(read, public_data):
    passages = read(public_data("samples/real-files/eng_spa_mult.epub"))
    assert passages[0].text.startswith("All human beings are born free")
    assert "dotados como están de razón" in passages[-1].text


def test_chapters_follow_the_spine_without_the_navigation_document():
    found = book("<p>Zoë came.</p>")
    assert found.title == "Café Life"
    assert [(passage.section, passage.text) for passage in found.passages()] == [
        (None, "Author: Ann Reid"),
        ("Early", "Zoë came."),
        ("Later", "Zoë left."),
    ]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (
            '<p><a id="x"/>One<br/>two<span hidden="" title="a/>b"/> three<del/> four.</p>',
            "One two three four.",
        ),
        ("<p>If <![CDATA[a < b]]>&nbsp;holds.</p>", "If a < b holds."),
        ('<p>In 1998<a epub:type="noteref" href="#n">2</a>.</p>', "In 1998 [2]."),
        ('<p>In 1998<sup><a epub:type="noteref" href="#n">2</a></sup>.</p>', "In 1998 [2]."),
        ('<p>It cost <span epub:type="pagebreak">12</span>500 crowns.</p>', "It cost 500 crowns."),
    ],
)
def test_xhtml_gives_the_text_that_a_reader_sees(markup, shown):
    assert [" ".join(p.text.split()) for p in book(markup).passages() if p.section == "Early"] == [shown]


@pytest.mark.parametrize(
    "raised", ["vertical-align: super", "font-size: .8em; position: relative; top: -0.33em"]
)
def test_the_books_style_sheet_hides_strikes_and_raises_text(raised):
    sheet = f".old {{text-decoration: line-through}} .up {{{raised}}} .key {{display: none}}"
    markup = (
        '<p>Pay <span class="old">30</span><span>60 for 10</span><span class="up">6</span> litres.</p>'
        '<p class="key">Secret.</p>'
    )
    _, early, _ = book(markup, {"OPS/book.css": sheet}).passages()
    assert early.text == "Pay 60 for 10^6 litres."


def test_a_missing_chapter_is_reported():
    assert book("<p>Zoë came.</p>", {"OPS/a.xhtml": None}).left_out == (("missing chapter", 1),)


def test_a_book_with_drm_is_refused_but_one_with_obfuscated_fonts_is_read():
    with pytest.raises(InputError, match="DRM"):
        book("", encryption("Text/z%201.xhtml"))
    assert book("", encryption("OPS/font.otf")) == book("")


def test_an_archive_that_is_no_book_is_refused():
    with pytest.raises(InputError, match="not an EPUB"):
        book("", {"META-INF/container.xml": None})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_book_is_saved_changes_nothing(encoding):
    assert book("<p>Zoë\r\ncame.</p>", encoding=encoding) == book("<p>Zoë\ncame.</p>")
