import datetime

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from hoptrail.index.formats.file import File
from hoptrail.index.formats.slides import read_slides

NAMES = (
    f"{nsdecls('a', 'p', 'r')} xmlns:m='http://schemas.openxmlformats.org/officeDocument/2006/math' "
    "xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006' "
    "xmlns:dgm='http://schemas.openxmlformats.org/drawingml/2006/diagram' "
    "xmlns:a14='http://schemas.microsoft.com/office/drawing/2010/main'"
)
PLACE = (0, 0, 4_000_000, 3_000_000)


@pytest.fixture
def deck():
    return pptx.Presentation()


@pytest.fixture
def slide(deck):
    return add_slide(deck, "Deck")


@pytest.fixture
def document(deck, tmp_path):
    def saved():
        deck.save(tmp_path / "d.pptx")
        return read_slides((tmp_path / "d.pptx").read_bytes(), File("d.pptx", "/d.pptx", "d.pptx", True))[0]

    return saved


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    return slide


def run(text, attributes=""):
    return f"<a:r><a:rPr {attributes}/><a:t>{text}</a:t></a:r>"


def shape(*paragraphs, placeholder="", names=""):
    body = "".join(f"<a:p>{paragraph}</a:p>" for paragraph in paragraphs)
    kind = f"<p:ph type='{placeholder}' idx='20'/>" if placeholder else ""
    identity = f"<p:nvSpPr><p:cNvPr {names}/><p:nvPr>{kind}</p:nvPr></p:nvSpPr>"
    return f"<p:sp>{identity}<p:txBody>{body}</p:txBody></p:sp>"


def add(slide, *shapes):
    slide.shapes._spTree.extend(list(parse_xml(f"<all {NAMES}>{''.join(shapes)}</all>")))


def texts(document):
    return [text for passage in document.passages() for text in passage.text.split("\n\n")]


def test_a_slide_keeps_its_notes_and_takes_no_other_slide_s_title(deck, document):
    for title in ("Deck", "Costs", "", "Hidden"):
        slide = add_slide(deck, title)
        slide.notes_slide.notes_text_frame.text = f"Note {len(deck.slides)}."
    slide.element.set("show", "0")
    assert [(p.section, p.page, p.text) for p in document().passages()] == [
        (None, 1, "Note 1."),
        ("Costs", 2, "Note 2."),
        (None, 3, "Note 3."),
    ]
    assert dict(document().left_out) == {"hidden slide": 1}


def test_hidden_shapes_and_struck_text_are_left_out_and_reported(slide, document):
    group = f"<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden='1'/></p:nvGrpSpPr>{shape(run('Or £9.'))}</p:grpSp>"
    notice = run("Notice is ") + run("30", "strike='sngStrike'") + run("60 days.", "strike='noStrike'")
    add(slide, shape(run("Or £8."), names="hidden='1'"), group, shape(notice))
    assert texts(document()) == ["Notice is 60 days."]
    assert dict(document().left_out).keys() == {"hidden shape", "struck-out phrase"}


def test_raised_text_and_line_breaks_do_not_fuse(slide, document):
    add(
        slide,
        shape(run("Holds 10") + run("6", "baseline='30000'"), run("Room 12") + "<a:br/>" + run("30 seats")),
    )
    assert texts(document()) == ["Holds 10^6", "Room 12", "30 seats"]


def test_numbered_bullets_count_past_deeper_ones_and_restart_after_text(slide, document):
    outer = "<a:pPr><a:buAutoNum type='arabicPeriod' startAt='3'/></a:pPr>" + run("X")
    inner = "<a:pPr lvl='1'><a:buAutoNum type='alphaLcParenBoth'/></a:pPr>" + run("X")
    add(slide, shape(outer, inner, inner, outer, inner, run("Text"), outer))
    assert texts(document()) == ["3) X", "(a) X", "(b) X", "4) X", "(a) X", "Text", "3) X"]


def test_a_placeholder_takes_its_numbering_from_the_layout(slide, document):
    numbered = f"<a:lvl1pPr {NAMES}><a:buAutoNum type='romanUcParenR'/></a:lvl1pPr>"
    slide.slide_layout.placeholders[1].element.xpath(".//a:lstStyle")[0].append(parse_xml(numbered))
    slide.placeholders[1].text = "Plan\nBuild"
    assert texts(document()) == ["I) Plan", "II) Build"]


def test_a_link_leads_to_the_file_that_it_names(slide, document):
    slide.placeholders[1].text = "the bands"
    slide.placeholders[1].text_frame.paragraphs[0].runs[0].hyperlink.address = "docs/bands.xlsx"
    assert [link.anchor for passage in document().passages() for link in passage.links] == ["the bands"]


def test_a_shape_with_an_equation_is_read_once(slide, document):
    power = (
        "<m:sSup><m:e><m:r><m:t>\U0001d45f</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    )
    choice = shape(f"{run('Area grows as ')}<a14:m><m:oMath>{power}</m:oMath></a14:m>")
    fallback = f"<mc:Fallback>{shape(run('Area'))}</mc:Fallback>"
    add(slide, f"<mc:AlternateContent><mc:Choice>{choice}</mc:Choice>{fallback}</mc:AlternateContent>")
    assert texts(document()) == ["Area grows as r^2"]


def test_a_footer_comes_once_and_apart_from_the_slides(deck, document):
    for title in ("Deck", "Costs"):
        furniture = shape(run("Acme"), placeholder="ftr"), shape(run("7"), placeholder="sldNum")
        add(add_slide(deck, title), shape(run("Text.")), *furniture)
    assert [(p.page, p.text) for p in document().passages()] == [(1, "Text."), (2, "Text."), (None, "Acme")]


def test_a_merged_cell_stands_in_each_row_that_it_covers(slide, document):
    table = slide.shapes.add_table(3, 2, *PLACE).table
    for at, text in enumerate(["Office", "Name", "Oslo", "Ann", "", "Bo"]):
        table.cell(*divmod(at, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert [(p.page, p.text) for p in document().passages()] == [
        (1, "Office: Oslo; Name: Ann"),
        (1, "Office: Oslo; Name: Bo"),
    ]


def test_a_chart_gives_its_values_as_shown_under_its_title(slide, document):
    data = CategoryChartData(number_format="0%")
    data.categories = [datetime.date(2024, 3, 1), datetime.date(2024, 4, 1)]
    data.add_series("North", [0.25, 0.5])
    data.add_series("South", [None, 0.1])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *PLACE, data).chart
    chart.chart_title.text_frame.text = "Market share"
    rows = [passage for passage in document().passages() if "North" in passage.text]
    assert [row.text for row in rows] == [
        "Category: 1 March 2024; North: 25%",
        "Category: 1 April 2024; North: 50%; South: 10%",
    ]
    assert all("Market share" in row.titled_text for row in rows)


def test_smart_art_gives_the_text_that_is_not_struck_out(slide, document):
    struck = "<a:r><a:rPr strike='sngStrike'/><a:t>Sell</a:t></a:r>"
    runs = (run("Plan"), run("Build"), struck)
    points = "".join(f"<dgm:pt><dgm:t><a:p>{text}</a:p></dgm:t></dgm:pt>" for text in runs)
    blob = f"<dgm:dataModel {NAMES}><dgm:ptLst>{points}</dgm:ptLst></dgm:dataModel>".encode()
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "application/xml", slide.part.package, blob)
    key = slide.part.relate_to(part, RELATIONSHIP_TYPE.DIAGRAM_DATA)
    data = f"<a:graphicData><dgm:relIds r:dm='{key}'/></a:graphicData>"
    add(slide, f"<p:graphicFrame><a:graphic>{data}</a:graphic></p:graphicFrame>")
    assert texts(document()) == ["Plan", "Build"]
    assert dict(document().left_out) == {"struck-out phrase": 1}
