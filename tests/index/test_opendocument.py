import io
import zipfile

import pytest
import xlsxwriter

from hoptrail.core.errors import InputError
from hoptrail.index.formats.file import File
from hoptrail.index.formats.opendocument import read_opendocument
from hoptrail.index.formats.spreadsheets.xlsx import read_xlsx

FILE = File("d.odt", "/d.odt", "d.odt", named=True)
PREFIXES = {name: name for name in ("office", "text", "table", "style", "form", "presentation")}
PREFIXES |= {"draw": "drawing", "number": "datastyle", "fo": "xsl-fo-compatible"}
NAMESPACES = 'xmlns:xlink="http://www.w3.org/1999/xlink" ' + " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for prefix, name in PREFIXES.items()
)
STYLES = """
<style:style style:name="Gone" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="Heir" style:family="text" style:parent-style-name="Gone"/>
<style:style style:name="Struck" style:family="text">
  <style:text-properties style:text-line-through-type="single"/></style:style>
<style:style style:name="Void" style:family="paragraph">
  <style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="Kept" style:family="text">
  <style:text-properties style:text-line-through-style="none"/></style:style>
<style:style style:name="Up" style:family="text">
  <style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="Down" style:family="text">
  <style:text-properties style:text-position="-33% 58%"/></style:style>
<style:style style:name="Title" style:family="paragraph"/>
<style:style style:name="Away" style:family="table">
  <style:table-properties table:display="false"/></style:style>
<style:style style:name="Skip" style:family="drawing-page">
  <style:drawing-page-properties presentation:visibility="hidden"/></style:style>
<text:list-style style:name="Steps">
  <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."
    text:start-value="3"/>
  <text:list-level-style-number text:level="2" style:num-format="a"
    style:num-prefix="(" style:num-suffix=")"/>
</text:list-style>
<number:date-style style:name="N1"><number:month/><number:text>/</number:text><number:day/>
  <number:text>/</number:text><number:year/></number:date-style>
<number:currency-style style:name="N2"><number:number number:decimal-places="2" number:min-integer-digits="1"
  number:grouping="true"/><number:text> </number:text><number:currency-symbol>€</number:currency-symbol>
</number:currency-style>
<number:time-style style:name="N3" number:truncate-on-overflow="false"><number:hours/>
  <number:text>:</number:text><number:minutes number:style="long"/></number:time-style>
<style:style style:name="Day" style:family="table-cell" style:data-style-name="N1"/>
<style:style style:name="Euro" style:family="table-cell" style:data-style-name="N2"/>
<style:style style:name="Hours" style:family="table-cell" style:data-style-name="N3"/>
"""


def saved(body, kind="text", styles="", pages="", doctype="", parts=()):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(
            "content.xml",
            f"{doctype}<office:document-content {NAMESPACES}><office:body><office:{kind}>{body}"
            f"</office:{kind}></office:body></office:document-content>",
        )
        archive.writestr(
            "styles.xml",
            f"<office:document-styles {NAMESPACES}><office:styles>{STYLES}{styles}</office:styles>"
            f"<office:master-styles>{pages}</office:master-styles></office:document-styles>",
        )
        for name, text in parts:
            archive.writestr(name, text)
    return data.getvalue()


def document(body, kind="text", **options):
    [found] = read_opendocument(saved(body, kind, **options), FILE)
    return found


def texts(found):
    return [passage.text for passage in found.passages()]


def said(found):
    return " ".join(" ".join(texts(found)).split())


def p(text):
    return f"<text:p>{text}</text:p>"


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def cell(text, attributes=""):
    return f"<table:table-cell {attributes}>{p(text)}</table:table-cell>"


def row(*cells, attributes=""):
    inner = "".join(text if text.startswith("<table:") else cell(text) for text in cells)
    return f"<table:table-row {attributes}>{inner}</table:table-row>"


def table(*rows, attributes=""):
    return f"<table:table {attributes}>{''.join(rows)}</table:table>"


def items(*contents, attributes=""):
    inner = "".join(f"<text:list-item>{content}</text:list-item>" for content in contents)
    return f"<text:list {attributes}>{inner}</text:list>"


def box(text, attributes=""):
    return f"<draw:frame {attributes}><draw:text-box>{p(text)}</draw:text-box></draw:frame>"


def test_a_title_and_numbered_headings_name_their_passages():
    outline = """<text:outline-style style:name="Outline">
      <text:outline-level-style text:level="1" style:num-format="1"/>
      <text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/>
    </text:outline-style>"""
    found = document(
        '<text:p text:style-name="Title">Handbook</text:p><text:h text:outline-level="1">Leave</text:h>'
        f'<text:h text:outline-level="2">Sickness</text:h>{p("Call by nine.")}',
        styles=outline,
    )
    assert [(x.title, x.section, x.text) for x in found.passages()] == [
        ("Handbook", "1 Leave > 1.1 Sickness", "Call by nine.")
    ]


def test_list_items_have_the_numbers_that_are_shown():
    first = items(p("Wash") + items(p("hands"), p("face")), p("Dry"), attributes='text:style-name="Steps"')
    later = items(p("Leave"), attributes='text:style-name="Steps" text:continue-numbering="true"')
    assert said(document(first + p("Then:") + later)) == "3) Wash (a) hands (b) face 4) Dry Then: 5) Leave"


@pytest.mark.parametrize(
    "unseen",
    [
        p(span("Heir", "secret")),
        p(span("Struck", "secret")),
        '<text:p text:style-name="Void">secret</text:p>',
        p(span("Gone", box("secret"))) + p(span("Gone", "secret")),
        p('<text:hidden-paragraph text:is-hidden="true"/>secret'),
        p('<text:hidden-text text:is-hidden="true">secret</text:hidden-text>'),
        p(f"<office:annotation>{p('secret')}</office:annotation>"),
        f'<text:section text:display="none">{p("secret")}</text:section>',
        '<text:tracked-changes><text:changed-region text:id="c">'
        f"<text:deletion>{p('secret')}</text:deletion></text:changed-region></text:tracked-changes>",
    ],
)
def test_what_a_reader_does_not_see_is_left_out_and_reported(unseen):
    found = document(unseen + p("Seen."))
    assert texts(found) == ["Seen."]
    assert found.left_out


def test_a_span_may_undo_the_line_through_its_paragraph():
    assert said(document(f'<text:p text:style-name="Void">30{span("Kept", "60 days")}</text:p>')) == "60 days"


def test_exponents_and_footnotes_stay_apart_from_numbers():
    text = f"<text:note-body>{p('Or 1999.')}</text:note-body>"
    note = f"<text:note><text:note-citation>2</text:note-citation>{text}</text:note>"
    found = document(p(f"Tanks held 10{span('Up', 6)}<text:s/>litres of H{span('Down', 2)}O in 1998{note}."))
    assert said(found) == "Tanks held 10^6 litres of H2O in 1998 [2]. [2] Or 1999."


def test_frames_formulas_and_links_are_read_and_pictures_are_reported():
    formula = '<draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame>'
    link = '<text:a xlink:href="../Pay%20bands.ods">the bands</text:a>'
    found = document(
        p(f"See {box('Ask Ann.')}{link} and {formula}.<draw:frame><draw:image/></draw:frame>"),
        parts=[
            ("Object 1/content.xml", "<math><semantics><annotation>E = mc^2</annotation></semantics></math>")
        ],
    )
    [passage] = found.passages()
    assert said(found) == "See the bands and E = mc^2. Ask Ann."
    assert [(link.target, link.anchor) for link in passage.links] == [("Pay bands", "the bands")]
    assert dict(found.left_out) == {"picture": 1}


def test_a_form_shows_its_values():
    form = """<office:forms><form:form>
      <form:text xml:id="a" form:current-value="Ann"/><form:password xml:id="b" form:value="secret"/>
      <form:checkbox xml:id="c" form:label="Tea" form:current-state="checked"/>
      <form:checkbox xml:id="d" form:label="Milk"/>
      <form:listbox xml:id="e"><form:option form:label="Oslo"/>
        <form:option form:label="Bergen" form:current-selected="true"/></form:listbox>
    </form:form></office:forms>"""
    controls = "".join(f'<draw:control draw:control="{name}"/>' for name in "abcde")
    assert said(document(form + p(f"Name:{controls}"))) == "Name: Ann; Tea: yes; Milk: no; Bergen"


def test_a_footer_is_read_once_and_without_its_page_number():
    footer = p("Owned by Finance") + p("Page <text:page-number>1</text:page-number>")
    pages = (
        f'<style:master-page style:name="Standard"><style:footer>{footer}</style:footer></style:master-page>'
    )
    assert said(document(p("Body."), pages=pages)) == "Owned by Finance Body."


def test_a_table_has_its_caption_header_rows_spans_and_repeats():
    found = document(
        p('Table <text:sequence text:name="Table">1</text:sequence>: Sales')
        + table(
            f"<table:table-header-rows>{row('Shop', '10', '20')}</table:table-header-rows>",
            row(cell("Oslo", 'table:number-rows-spanned="2"'), cell(5, 'table:number-columns-repeated="2"')),
            row(f"<table:covered-table-cell>{p('secret')}</table:covered-table-cell>", "6", "7"),
        )
    )
    assert texts(found) == ["Shop: Oslo; 10: 5; 20: 5", "Shop: Oslo; 10: 6; 20: 7"]
    assert all("Table 1: Sales" in passage.section for passage in found.passages())


def test_the_paragraphs_of_a_cell_are_parted_and_a_caption_is_known_by_its_style():
    owners = f"<table:table-cell>{p('Ann Reid')}{p('Bob Li')}</table:table-cell>"
    header = f"<table:table-header-rows>{row('Plan', 'SSO', 'Owners')}</table:table-header-rows>"
    found = document(
        '<text:p text:style-name="Caption">Our plans</text:p>' + table(header, row("Pro", "●", owners)),
        styles='<style:style style:name="Caption" style:family="paragraph"/>',
    )
    assert [(x.section, x.text) for x in found.passages()] == [
        ("Our plans", "Plan: Pro; SSO: ●; Owners: Ann Reid, Bob Li")
    ]


def test_repeats_that_multiply_in_nested_tables_are_refused():
    nested = p("x")
    for _ in range(4):
        nested = table(
            row(f'<table:table-cell table:number-columns-repeated="99">{nested}</table:table-cell>')
        )
    with pytest.raises(InputError, match="repeats cells over 1,000,000 times"):
        document(nested)


def test_a_white_cell_is_left_out_unless_it_is_shaded():
    styles = """<style:style style:name="White" style:family="table-cell">
      <style:text-properties fo:color="#ffffff"/></style:style>
      <style:style style:name="Navy" style:family="table-cell" style:parent-style-name="White">
      <style:table-cell-properties fo:background-color="#000080"/></style:style>"""
    rows = row(cell("Seen", 'table:style-name="Navy"')), row(cell("secret", 'table:style-name="White"'))
    found = document(table(*rows), "spreadsheet", styles=styles)
    assert (texts(found), dict(found.left_out)) == (["Seen"], {"hidden cell": 1})


def test_a_spreadsheet_reads_as_the_same_workbook_does():
    day = 'table:style-name="Day" office:value-type="date" office:date-value="2020-08-03"'
    pay = 'table:style-name="Euro" office:value-type="currency" office:value="1234.5"'
    hours = 'table:style-name="Hours" office:value-type="time" office:time-value="PT37H30M00S"'
    paid = 'office:value-type="boolean" office:boolean-value="true"'
    headers = ["Name", "Start", "Pay", "Week", "Paid"]
    values = row(
        "Ann", cell("8/3/20", day), cell("1.234,50 €", pay), cell("37:30", hours), cell("WAHR", paid)
    )
    found = document(table(row(*headers), values, attributes='table:name="Staff"'), "spreadsheet")
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet = book.add_worksheet("Staff")
        sheet.write_row(0, 0, headers)
        shown = [
            ("Ann", "@"),
            (44046, "m/d/yy"),
            (1234.5, "#,##0.00 [$€-407]"),
            (1.5625, "[h]:mm"),
            (True, ""),
        ]
        for at, (value, code) in enumerate(shown):
            sheet.write(1, at, value, book.add_format({"num_format": code}))
    assert texts(found) == ["Name: Ann; Start: 3 August 2020; Pay: 1,234.50 €; Week: 37:30; Paid: yes"]
    assert [found] == read_xlsx(data.getvalue(), FILE)


def test_hidden_rows_columns_and_sheets_and_empty_repeats_are_left_out():
    empty = '<table:table-cell table:number-columns-repeated="16384"/>'
    filtered = row("secret", attributes='table:visibility="filter"')
    shown = table(
        "<table:table-column/>",
        '<table:table-column table:visibility="collapse" table:number-columns-repeated="2"/>',
        row("Name", "secret", "secret", "Pay"),
        f"<table:table-row-group>{filtered}</table:table-row-group>",
        row("Ann", "secret", "secret", '<table:table-cell table:formula="of:=1+1"/>'),
        row("Bo", "secret", "secret", "20"),
        row(empty, attributes='table:number-rows-repeated="1048000"'),
    )
    found = document(shown + table(row("secret"), attributes='table:style-name="Away"'), "spreadsheet")
    assert texts(found) == ["Name: Ann; Pay: (no value)", "Name: Bo; Pay: 20"]
    assert dict(found.left_out) == {
        "hidden row": 1,
        "hidden column": 2,
        "hidden sheet": 1,
        "uncalculated formula": 1,
    }


def test_a_slide_has_its_page_title_and_notes():
    def slide(title, attributes=""):
        heading, number = box(title, 'presentation:class="title"'), box(9, 'presentation:class="page-number"')
        notes = f"<presentation:notes>{box(f'Note on {title}.')}</presentation:notes>"
        return f"<draw:page {attributes}>{box('Text.')}{heading}{number}{notes}</draw:page>"

    found = document(
        slide("Deck") + slide("Secret", 'draw:style-name="Skip"') + slide("Costs"), "presentation"
    )
    assert [(x.title, x.section, x.page, " ".join(x.text.split())) for x in found.passages()] == [
        ("Deck", None, 1, "Text. Note on Deck."),
        ("Deck", "Costs", 3, "Text. Note on Costs."),
    ]
    assert dict(found.left_out) == {"hidden slide": 1}


def test_entities_are_not_resolved(tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE d [<!ENTITY a "secret"><!ENTITY b SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert said(document(p("One &a;two &b;three."), doctype=doctype)) == "One two three."


def test_a_cell_that_is_repeated_without_end_is_refused():
    cells = row(
        cell("x", 'table:number-columns-repeated="16000"'), attributes='table:number-rows-repeated="999999"'
    )
    with pytest.raises(InputError, match="repeats cells over 1,000,000 times"):
        document(table(cells), "spreadsheet")


def test_what_follows_a_very_deep_list_is_read():
    nested = p("deep")
    for _ in range(100):
        nested = items(nested)
    assert said(document(nested + p("After."))) == "deep After."


def test_a_password_is_named_as_the_cause():
    with pytest.raises(InputError, match="password"):
        document("", parts=[("META-INF/manifest.xml", "<manifest><encryption-data/></manifest>")])


def test_a_real_text_keeps_its_table(read, public_data):
    passages = read(public_data("samples/real-files/fake.odt"))
    assert passages[-1].text.endswith("Leader; Mon: Sarah; Wed: Mark; Fri: Ryan")
