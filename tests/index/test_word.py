import re
import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.core.errors import InputError
from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.sources import read_documents

NAMES = (
    f"{nsdecls('w', 'm', 'r', 'w14', 'wp', 'a', 'pic')} xmlns:v='urn:schemas-microsoft-com:vml' "
    "xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006' "
    "xmlns:wps='http://schemas.microsoft.com/office/word/2010/wordprocessingShape'"
)
BOLD, RAISED = "<w:b/>", "<w:vertAlign w:val='superscript'/>"
HEADER_ROW = "<w:trPr><w:tblHeader/></w:trPr>"


def elements(xml):
    return list(parse_xml(f"<all {NAMES}>{xml}</all>"))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def p(*content, style="", properties=""):
    runs = "".join(piece if piece.startswith("<") else run(piece) for piece in content)
    named = f"<w:pStyle w:val='{style}'/>" if style else ""
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{runs}</w:p>"


def listed(key, depth=0):
    return f"<w:numPr><w:ilvl w:val='{depth}'/><w:numId w:val='{key}'/></w:numPr>"


def level(depth, style, pattern, start=1, more=""):
    return (
        f"<w:lvl w:ilvl='{depth}'><w:start w:val='{start}'/><w:numFmt w:val='{style}'/>{more}"
        f"<w:lvlText w:val='{pattern}'/></w:lvl>"
    )


def definition(key, *levels):
    return (
        f"<w:abstractNum w:abstractNumId='{key}'>{''.join(levels)}</w:abstractNum>"
        f"<w:num w:numId='{key}'><w:abstractNumId w:val='{key}'/></w:num>"
    )


def mark(kind, content=""):
    return f"<w:r><w:fldChar w:fldCharType='{kind}'>{content}</w:fldChar></w:r>"


def field(code, result="", form=""):
    start = mark("begin", form and f"<w:ffData>{form}</w:ffData>")
    return f"{start}<w:r><w:instrText>{code}</w:instrText></w:r>{mark('separate')}{result}{mark('end')}"


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def tc(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if content.startswith('<') else p(content)}</w:tc>"


def tr(*cells, properties=""):
    content = "".join(cell if cell.startswith(("<w:tc", "<w:sdt")) else tc(cell) for cell in cells)
    return f"<w:tr>{properties}{content}</w:tr>"


def table(*rows, properties=""):
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{''.join(rows)}</w:tbl>"


def texts(passages):
    return [text for passage in passages for text in passage.text.split("\n\n")]


def left_out(path):
    return {kind for document in read_documents([path]) for kind, _ in document.left_out}


@pytest.fixture
def write(tmp_path):
    def saved(*body, styles="", numbering="", header="", footer="", **parts):
        document = docx.Document()
        document.element.body[:0] = elements("".join(body))
        document.styles.element.extend(elements(styles))
        if numbering:
            lists = sorted(elements(numbering), key=lambda element: element.tag)
            document.part.numbering_part.element[:] = lists
        for margin, xml in ((document.sections[0].header, header), (document.sections[0].footer, footer)):
            if xml:
                margin._element[:] = elements(xml)
        for kind, xml in parts.items():
            content_type = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
            blob = f"<w:{kind} {NAMES}>{xml}</w:{kind}>".encode()
            part = Part(PackURI(f"/word/{kind}.xml"), content_type, blob, document.part.package)
            document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, kind.upper()))
        document.save(tmp_path / "rules.docx")
        return tmp_path / "rules.docx"

    return saved


def test_hidden_and_struck_text_is_left_out_and_reported(write, read):
    path = write(
        p("Notice is ", run("30", "<w:strike/>"), run("45", "<w:dstrike/>"), "60 days."),
        p("We offer £5.", run(" Or £8.", "<w:vanish/>"), run(" Or £9.", "<w:rStyle w:val='Aside'/>")),
        p("The floor is £2.", run("Shown again.", "<w:vanish w:val='0'/>"), style="Deeper"),
        p("Floor 2", run(" old ", "<w:strike/>"), "3 rooms", run(" stay.", "<w:strike w:val='false'/>")),
        styles="<w:style w:type='character' w:styleId='Aside'><w:rPr><w:vanish/></w:rPr></w:style>"
        "<w:style w:type='paragraph' w:styleId='Secret'><w:rPr><w:vanish/></w:rPr></w:style>"
        "<w:style w:type='paragraph' w:styleId='Deeper'><w:basedOn w:val='Secret'/></w:style>",
    )
    assert texts(read(path)) == [
        "Notice is 60 days.",
        "We offer £5.",
        "Shown again.",
        "Floor 2 3 rooms stay.",
    ]
    assert left_out(path) == {"hidden phrase", "struck-out phrase"}


def test_tracked_changes_read_as_accepted(write, read):
    gone = "<w:rPr><w:del/></w:rPr>"
    path = write(
        p("Pay is ", "<w:del><w:r><w:delText>low</w:delText></w:r></w:del>", f"<w:ins>{run('high')}</w:ins>"),
        p(f"<w:moveFrom>{run('Moved.')}</w:moveFrom>", "Leave is ", properties=gone),
        p("long. ", f"<w:moveTo>{run('Moved.')}</w:moveTo>"),
        p("The end.", properties=gone),
    )
    assert texts(read(path)) == ["Pay is high", "Leave is long. Moved.", "The end."]


def test_raised_text_and_note_marks_stay_apart_from_numbers(write, read):
    lifted = "<w:position w:val='8'/>"
    path = write(
        p(
            "It holds 10",
            run("6", RAISED),
            " litres of H",
            run("2", "<w:vertAlign w:val='subscript'/>"),
            "O.",
        ),
        p("Or 10", run("3", lifted), " ", run("for", lifted), " short."),
        p("Built in 1998", "<w:r><w:footnoteReference w:id='7'/></w:r>", "."),
        p("Sold in 2004", "<w:r><w:endnoteReference w:id='2'/></w:r>", "."),
        footnotes=f"<w:footnote w:id='7'>{p('<w:r><w:footnoteRef/></w:r>', ' Or 1999.')}</w:footnote>"
        f"<w:footnote w:id='8'>{p('Never cited.')}</w:footnote>",
        endnotes=f"<w:endnote w:id='2'>{p('To Borg.')}</w:endnote>",
    )
    assert texts(read(path)) == [
        "It holds 10^6 litres of H2O.",
        "Or 10^3 for short.",
        "Built in 1998 [1].",
        "[1] Or 1999.",
        "Sold in 2004 [i].",
        "[i] To Borg.",
    ]


def test_every_kind_of_check_box_keeps_its_state(write, read):
    ticked = "<w14:checkbox><w14:checked w14:val='1'/></w14:checkbox>"
    path = write(
        p(control(ticked, run("x")), "Tea"),
        p(field("FORMCHECKBOX", form="<w:checkBox><w:default w:val='0'/></w:checkBox>"), "Milk"),
        p(field("FORMCHECKBOX", form="<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>"), "Jam"),
        p("<w:r><w:sym w:font='Wingdings' w:char='F0FE'/></w:r>", " Eggs"),
        p(
            run("o", "<w:rFonts w:ascii='Wingdings'/>"),
            " Rice, 5 ",
            run("m", "<w:rFonts w:ascii='Symbol'/>"),
            "g",
        ),
    )
    assert texts(read(path)) == [
        "Tea: yes",
        "Milk: no",
        "Jam: yes",
        "Eggs: yes",
        "Rice, 5 μg: no",
    ]


def test_forms_and_fields_give_values_but_no_prompts_or_codes(write, read):
    choices = (
        "<w:ddList><w:result w:val='1'/><w:listEntry w:val='Oslo'/><w:listEntry w:val='Bergen'/></w:ddList>"
    )
    nested = mark("begin") + field("MERGEFIELD x", run("inner")) + mark("separate") + run("Yes") + mark("end")
    path = write(
        p("Name: ", control("", run("Ann Reid"))),
        p("Phone: ", control("<w:showingPlcHdr/>", run("Click here"))),
        p("Office: ", field("FORMDROPDOWN", form=choices)),
        p("Total: ", field("=SUM(ABOVE)", run("42"))),
        p("Agreed: ", nested),
        p("See ", field('HYPERLINK "docs/Pay%20bands.docx"', run("the bands"))),
    )
    passages = read(path)
    assert texts(passages) == [
        "Name: Ann Reid",
        "Phone:",
        "Office: Bergen",
        "Total: 42",
        "Agreed: Yes",
        "See the bands",
    ]
    assert [link.anchor for passage in passages for link in passage.links] == ["the bands"]


def test_list_numbers_nest_continue_and_restart(write, read):
    levels = level(0, "decimal", "%1.", 4), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")
    restarted = (
        "<w:num w:numId='2'><w:abstractNumId w:val='1'/>"
        "<w:lvlOverride w:ilvl='0'><w:startOverride w:val='1'/></w:lvlOverride></w:num>"
    )
    places = [(1, 0), (1, 1), (1, 2), (1, 2), (1, 1), (1, 2), (0, 0), (1, 0), (1, 1), (2, 0), (2, 0)]
    path = write(
        *(p("X", properties=listed(*place)) for place in places), numbering=definition(1, *levels) + restarted
    )
    labels = ["4)", "4.1", "(a)", "(b)", "4.2", "(a)", "", "5)", "5.1", "1)", "2)"]
    assert texts(read(path)) == [f"{label} X".strip() for label in labels]


def test_a_struck_item_keeps_its_number_but_a_deleted_one_does_not(write, read):
    path = write(
        p(run("Old", "<w:strike/>"), properties=listed(1)),
        p(f"<w:del>{run('Gone')}</w:del>", properties=listed(1) + "<w:rPr><w:del/></w:rPr>"),
        p("Kept", properties=listed(1)),
        numbering=definition(1, level(0, "upperRoman", "%1.")),
    )
    assert texts(read(path)) == ["II) Kept"]


def test_headings_come_from_outline_levels_and_are_numbered_through_styles(write, read):
    path = write(
        p("Lease", style="Title"),
        p("Rent", style="Kapitel"),
        p("Dates", style="Derived"),
        p("Monthly."),
        p("The tenant shall pay on the first day.", style="Derived"),
        styles="<w:style w:type='paragraph' w:styleId='Kapitel'><w:name w:val='Kapitel'/>"
        "<w:pPr><w:numPr><w:numId w:val='1'/></w:numPr><w:outlineLvl w:val='0'/></w:pPr></w:style>"
        "<w:style w:type='paragraph' w:styleId='Derived'><w:basedOn w:val='Heading2'/>"
        "<w:pPr><w:numPr><w:ilvl w:val='1'/><w:numId w:val='1'/></w:numPr></w:pPr></w:style>",
        numbering=definition(1, level(0, "decimal", "%1"), level(1, "decimal", "%1.%2")),
    )
    assert [(found.title, found.section, texts([found])) for found in read(path)] == [
        ("Lease", "1 Rent > 1.1 Dates", ["Monthly.", "1.2 The tenant shall pay on the first day."])
    ]


def test_no_chapter_is_taken_for_the_title(write, read):
    path = write(p("Leave", style="Heading1"), p("Long."), p("Pay", style="Heading1"), p("High."))
    assert [(found.title, found.section) for found in read(path)] == [("rules", "Leave"), ("rules", "Pay")]


@pytest.mark.parametrize(("style", "sections"), [("", [None, "Leave", "Pay"]), ("Heading1", [None])])
def test_bold_lines_are_headings_only_where_there_are_no_others(write, read, style, sections):
    bold = [p(run(text, BOLD)) for text in ("Leave", "Do not ask.", "Pay")]
    path = write(p("Rules", style=style), bold[0], p("Long."), bold[1], p("Ever."), bold[2], p("High."))
    assert [found.section for found in read(path)] == sections


def test_a_line_break_parts_entries_but_not_a_phrase(write, read):
    line_break = "<w:r><w:br/></w:r>"
    path = write(p("Room 12", line_break, "30 seats are", line_break, "free"))
    assert texts(read(path)) == ["Room 12", "30 seats are free"]


def math(xml):
    return re.sub(r"<(/?)", r"<\1m:", re.sub(r"'([^']*)'", r"<r><t>\1</t></r>", f"<oMath>{xml}</oMath>"))


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ("'E=m'<sSup><e>'c'</e><sup>'2'</sup></sSup>", "E=mc^2"),
        ("<f><num>'a+b'</num><den>'2c'</den></f>", "(a+b)/(2c)"),
        ("'3'<f><num>'1'</num><den>'2'</den></f>", "3(1/2)"),
        ("<rad><deg/><e>'x+1'</e></rad>", "√(x+1)"),
        ("<nary><sub>'0'</sub><sup>'n+1'</sup><e>'x'</e></nary>", "∫_0^(n+1) x"),
        ("<d><e><m><mr><e>'1'</e><e>'2'</e></mr><mr><e>'3'</e><e>'4'</e></mr></m></e></d>", "(1, 2; 3, 4)"),
    ],
)
def test_an_equation_is_written_on_one_line(write, read, xml, expected):
    assert texts(read(write(p("So ", math(xml))))) == [f"So {expected}"]


def test_a_text_box_and_a_page_header_are_read_once(write, read):
    box = f"<w:txbxContent>{p('Boxed.')}</w:txbxContent>"
    both_forms = (
        "<w:r><mc:AlternateContent><mc:Choice Requires='wps'><w:drawing><wp:anchor><a:graphic><a:graphicData>"
        f"<wps:wsp><wps:txbx>{box}</wps:txbx></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing>"
        f"</mc:Choice><mc:Fallback><w:pict><v:textbox>{box}</v:textbox></w:pict></mc:Fallback>"
        "</mc:AlternateContent></w:r>"
    )
    page = p("Page ", field("PAGE", run("1")), " of ", field("NUMPAGES", run("9")))
    path = write(p("Lease", style="Title"), p("Body.", both_forms), header=p("Acme"), footer=p("Acme") + page)
    assert [(found.title, texts([found])) for found in read(path)] == [("Lease", ["Acme", "Body.", "Boxed."])]


def test_a_table_of_contents_is_not_content(write, read):
    gallery = "<w:docPartObj><w:docPartGallery w:val='Table of Contents'/></w:docPartObj>"
    start = mark("begin") + "<w:r><w:instrText>TOC \\o</w:instrText></w:r>" + mark("separate")
    path = write(control(gallery, p("Contents")), p(start, "Leave 2"), p("Pay 3"), p(mark("end")), p("Text."))
    assert texts(read(path)) == ["Text."]


def test_what_is_not_read_is_reported(write):
    picture = "<wp:inline><a:graphic><a:graphicData><pic:pic/></a:graphicData></a:graphic></wp:inline>"
    path = write(
        p("Text.", "<w:r><w:object/></w:r>", f"<w:r><w:drawing>{picture}</w:drawing></w:r>"),
        comments=f"<w:comment w:id='1'>{p('Too low?')}</w:comment>",
    )
    assert left_out(path) == {"comment", "embedded object", "picture"}


def test_merged_and_missing_cells_keep_their_columns(write, read):
    rows = (
        tr("Office", "Name", "Desk", properties=HEADER_ROW),
        tr(tc("Oslo", "<w:vMerge w:val='restart'/>"), "Ann", "4"),
        tr(tc("", "<w:vMerge/>"), "Bo", "5"),
        tr("Bergen", "Gone", "6", properties="<w:trPr><w:del/></w:trPr>"),
        tr("Bergen", control("<w:showingPlcHdr/>", tc("Type a name")), "7"),
        tr("Cy", "8", properties="<w:trPr><w:gridBefore w:val='1'/></w:trPr>"),
    )
    found = texts(read(write(table(*rows))))
    assert found[:3] == [
        "Office: Oslo; Name: Ann; Desk: 4",
        "Office: Oslo; Name: Bo; Desk: 5",
        "Office: Bergen; Desk: 7",
    ]
    assert found[3].endswith("Name: Cy; Desk: 8")


def test_a_spanning_header_names_each_column_under_it(write, read):
    rows = (
        tr(
            tc("Site", "<w:vMerge w:val='restart'/>"),
            tc("Sales", "<w:gridSpan w:val='2'/>"),
            properties=HEADER_ROW,
        ),
        tr(tc("", "<w:vMerge/>"), "Spring", "Autumn", properties=HEADER_ROW),
        tr("Oslo", "4", "5"),
    )
    assert texts(read(write(table(*rows)))) == ["Site: Oslo; Sales Spring: 4; Sales Autumn: 5"]


def test_a_bullet_without_text_is_a_value_only_where_it_has_a_cell_to_itself(write, read):
    rows = tr("Plan", "SSO", properties=HEADER_ROW), tr("Pro", "●"), tr("Basic", p("•") + p("Soon"))
    assert texts(read(write(table(*rows), p("•")))) == ["Plan: Pro; SSO: ●", "Plan: Basic; SSO: Soon"]


def test_a_table_style_marks_the_header_and_a_cell_keeps_its_list(write, read):
    duties = p("Hires", properties=listed(1)) + p("Pays", properties=listed(1))
    styled = "<w:tblStyle w:val='LightShading'/><w:tblLook w:firstRow='1' w:firstColumn='0'/>"
    path = write(
        table(tr("Person", "Duties"), tr("Ann", duties), tr("Bo", "None"), properties=styled),
        numbering=definition(1, level(0, "decimal", "%1.")),
    )
    assert texts(read(path)) == ["Person: Ann; Duties: 1) Hires, 2) Pays", "Person: Bo; Duties: None"]


def test_striped_rows_are_not_headers(write, read):
    grey = "<w:shd w:fill='DDDDDD'/>"
    rows = [
        tr(tc(left, grey), tc(right, grey))
        for left, right in (("Person", "Team"), ("Ann", "Ops"), ("Cy", "Law"))
    ]
    path = write(table(rows[0], rows[1], tr("Bo", "Pay"), rows[2]))
    assert texts(read(path)) == ["Person: Ann; Team: Ops", "Person: Bo; Team: Pay", "Person: Cy; Team: Law"]


@pytest.mark.parametrize("order", [1, -1])
def test_each_table_takes_its_own_caption_from_above_or_below(write, read, order):
    body = [
        piece
        for year, fee in (("Fees in 2023", "4"), ("Fees in 2024", "5"))
        for piece in [
            p(year, style="Caption"),
            table(tr("Item", "Fee", properties=HEADER_ROW), tr("Desk", fee)),
        ][::order]
    ]
    rows = [found.titled_text for found in read(write(*body)) if "Desk" in found.text]
    assert [re.findall(r"\d+", row) for row in rows] == [["2023", "4"], ["2024", "5"]]


def test_a_layout_table_gives_paragraphs_and_the_table_inside_it_gives_rows(write, read):
    inner = table(tr("Item", "Fee", properties=HEADER_ROW), tr("Desk", "4"))
    path = write(table(tr(p("Note.") + p("Read it."))), p(), table(tr("Prices follow.", tc(inner + p()))))
    assert texts(read(path)) == ["Note.", "Read it.", "Prices follow.", "Item: Desk; Fee: 4"]


def test_huge_spans_numbers_and_circular_styles_cost_nothing(write, read):
    path = write(
        p("X", style="Loop", properties=listed(1)),
        table(tr(tc("Wide", "<w:gridSpan w:val='2000000000'/>")), tr("a", "b")),
        styles="<w:style w:type='paragraph' w:styleId='Loop'><w:basedOn w:val='Loop'/></w:style>",
        numbering=definition(1, level(0, "lowerLetter", "%1)", 2_000_000_000)),
    )
    assert texts(read(path))[0] == "2000000000) X"


@pytest.mark.parametrize(("start", "end"), [("<w:smartTag>", "</w:smartTag>"), (mark("begin"), mark("end"))])
def test_very_deep_nesting_is_refused(write, read, start, end):
    with pytest.raises(InputError, match="nested more than 200 deep"):
        read(write(p(start * 220 + run("x") + end * 220)))


def test_an_archive_that_holds_no_document_is_refused(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "f.docx", "w") as archive:
        archive.writestr("notes.txt", "x")
    with pytest.raises(InputError, match="holds no document"):
        read(tmp_path / "f.docx")


@settings(derandomize=True, max_examples=50)
@given(st.integers(1, 3999))
def test_a_roman_numeral_adds_up_to_its_number(number):
    worths = [
        dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))[c]
        for c in numeral(number, "upperRoman")
    ]
    assert sum(-a if a < b else a for a, b in zip(worths, [*worths[1:], 0], strict=True)) == number


def test_real_files_keep_their_check_boxes_and_equations(public_data, read):
    assert "Tea: no" in texts(read(public_data("samples/real-files/docx_checkboxes.docx")))
    assert "a^2+b^2=c^2 × 23" in texts(read(public_data("samples/real-files/equations.docx")))
