import datetime
import io
import zipfile
from decimal import Decimal

import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.core.errors import InputError
from hoptrail.index.formats.file import File
from hoptrail.index.formats.spreadsheets.number_formats import built_in_format, shown_number, shown_text
from hoptrail.index.formats.spreadsheets.xls import read_xls
from hoptrail.index.formats.spreadsheets.xlsx import read_xlsx

FILE = File("w.xlsx", "/w.xlsx", "w.xlsx", named=True)
AUGUST_3_2020 = 44046.6461
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
PHONE = "[<=9999999]###-####;(###) ###-####"
STAFF = [["Name", "Office", "Pay"], ["Ann", "Oslo", 10], ["Bo", "Bergen", 20], ["Cy", "Molde", 30]]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (100, "[$R$-416] #,##0.00", "R$100.00"),
        (100, "[$CHF] #,##0", "CHF 100"),
        (100, "#,##0.00 [$kr-414]", "100.00 kr"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (100 / 3, "$0.00", "$33.33"),
        (2.675, "0.00", "2.68"),
        (1.5, "0.0##", "1.5"),
        (-5, "$0", "-$5"),
        (-1234, "#,##0;(#,##0)", "(1,234)"),
        (-7, "0;[Red]0", "-7"),
        (-7, '0 "CR";0 "DR"', "7 DR"),
        (-0.001, "0.00", "0.00"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-5, built_in_format(44), "$(5.00)"),
        (0.256, "0.0%", "25.6%"),
        (5, '0"%"', "5%"),
        (250000, '#,##0,"k"', "250k"),
        (12500000, '[>=1000000]0.0,,"M";[>=1000]0,"k";0', "12.5M"),
        (-1500, '[>=1000000]0.0,,"M";[>=1000]0,"k";0', "-1500"),
        (1.25, "# ?/?", "1 1/4"),
        (0.3125, "# ??/??", "5/16"),
        (1.25, "?/8", "10/8"),
        (0.00012, "0.0E+00", "1.2E-04"),
        (9.999, "0.0E+00", "1.0E+01"),
        (12345, "##0.0E+0", "12.3E+3"),
        (7, "000", "007"),
        (2125551234, PHONE, "(212) 555-1234"),
        (5551234, PHONE, "555-1234"),
        (12, '0 "kg"', "12 kg"),
        (12, "0 days", "12 days"),
        (1.5, 'General" m"', "1.5 m"),
        (0.1 + 0.2, "General", "0.3"),
        (1 / 3, "General", "0.3333333333"),
        (123456789012345, "General", "123456789012345"),
        (1200, "@", "1200"),
        (5, ";;;", ""),
        (AUGUST_3_2020, "dd/mm/yyyy", "3 August 2020"),
        (AUGUST_3_2020, "mmm-yy", "August 2020"),
        (AUGUST_3_2020, "d-mmm", "3 August"),
        (AUGUST_3_2020, '"FY"yy', "FY20"),
        (AUGUST_3_2020, "dddd, mmmm d, yyyy", "Monday 3 August 2020"),
        (AUGUST_3_2020, "m/d/yy h:mm AM/PM", "3 August 2020 3:30 PM"),
        (AUGUST_3_2020, 'yyyy"年"m"月"d"日"', "3 August 2020"),
        (1, "d/m/yyyy", "1 January 1900"),
        (1e12, "d/m/yyyy", "1000000000000"),
        (225 / 86400, "mm:ss", "03:45"),
        (225.46 / 86400, built_in_format(47), "03:45.5"),
        (1.5625, "[h]:mm", "37:30"),
        (-0.0625, "[h]:mm", "-1:30"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, code, shown):
    assert shown_number(value, code) == shown


@pytest.mark.parametrize(("code", "shown"), [("0.00", "A1"), ('"No. "@', "No. A1"), (";;;", "")])
def test_text_reads_as_its_format_shows_it(code, shown):
    assert shown_text("A1", code) == shown


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**12), 10**12), st.sampled_from(["General", "0.00", "#,##0.00", "0.00;[Red]0.00"]))
def test_a_format_with_enough_digits_keeps_the_value(cents, code):
    assert Decimal(shown_number(cents / 100, code).replace(",", "")) == Decimal(cents) / 100


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.floats(), st.lists(st.sampled_from([*'0#?.,%/;@"[]\\_* 8dmyhs', "E+", "[h]", "AM/PM"]), max_size=9))
def test_any_format_code_shows_any_number(value, parts):
    assert isinstance(shown_number(value, "".join(parts)), str)


class Book(xlsxwriter.Workbook):
    def __init__(self, rows=(), **options):
        self.data = io.BytesIO()
        super().__init__(self.data, {"in_memory": True} | options)
        self.sheet = self.add_worksheet()
        for at, row in enumerate(rows):
            self.sheet.write_row(at, 0, row)

    def document(self, parts=(), **edits):
        """Read the workbook, after replacing text in its parts."""
        self.close()
        with zipfile.ZipFile(self.data) as saved, zipfile.ZipFile(edited := io.BytesIO(), "w") as copy:
            for name in saved.namelist():
                text = saved.read(name).decode()
                for old, new in edits.values():
                    text = text.replace(old, new)
                copy.writestr(name, text)
            for name, text in parts:
                copy.writestr(name, text)
        [document] = read_xlsx(edited.getvalue(), FILE)
        return document


def texts(document):
    return [passage.text for passage in document.passages()]


def test_a_merged_cell_belongs_to_each_row_that_it_covers():
    book = Book([["Team", "Name", "Pay"], [None, "Ann", 1], [None, "Bo", 2]])
    book.sheet.merge_range("A2:A3", "Ops")
    assert texts(book.document()) == ["Team: Ops; Name: Ann; Pay: 1", "Team: Ops; Name: Bo; Pay: 2"]


def test_a_header_that_is_centred_across_columns_belongs_to_each():
    book = Book([["Shop", None, None, "Staff"], [None, "Q1", "Q2"], ["Oslo", 10, 20, 3]])
    book.sheet.write_row("B1", ["Sales", None], book.add_format({"align": "center_across"}))
    assert texts(book.document()) == ["Shop: Oslo; Sales Q1: 10; Sales Q2: 20; Staff: 3"]


def test_a_merged_cell_is_still_seen_when_its_first_row_is_hidden():
    book = Book([["Team", "Name", "Pay"], [None, "Ann", 1], [None, "Bo", 2]])
    book.sheet.merge_range("A2:A3", "Ops")
    book.sheet.set_row(1, options={"hidden": True})
    assert texts(book.document()) == ["Team: Ops; Name: Bo; Pay: 2"]


def test_hidden_rows_columns_and_sheets_are_left_out_and_reported():
    book = Book([[name, "secret", "secret", "secret", *rest] for name, *rest in STAFF])
    book.sheet.set_column("B:C", options={"hidden": True, "level": 1})
    book.sheet.set_column("D:D", 0)
    book.sheet.set_row(2, 0)
    hidden = book.add_worksheet()
    hidden.write("A1", "secret")
    hidden.very_hidden()
    document = book.document()
    assert texts(document) == ["Name: Ann; Office: Oslo; Pay: 10", "Name: Cy; Office: Molde; Pay: 30"]
    assert dict(document.left_out) == {"hidden row": 1, "hidden column": 3, "hidden sheet": 1}


def test_struck_out_text_and_cells_formatted_as_nothing_are_left_out():
    book = Book(STAFF)
    struck = book.add_format({"font_strikeout": True})
    book.sheet.write_rich_string("B2", struck, "Bodo", "Oslo")
    book.sheet.write_row("A3", STAFF[2], struck)
    book.sheet.write("C4", 30, book.add_format({"num_format": ";;;"}))
    document = book.document()
    assert texts(document) == ["Name: Ann; Office: Oslo; Pay: 10", "Name: Cy; Office: Molde"]
    assert sum(dict(document.left_out).values()) == 5


@pytest.mark.parametrize("inline", [False, True])
def test_raised_text_never_fuses_with_a_number(inline):
    book = Book(in_memory=not inline, constant_memory=inline)
    raised = book.add_format({"font_script": 1})
    book.sheet.write_rich_string("A1", "It has held 10", raised, "6", " litres since 1998", raised, "2")
    assert texts(book.document()) == ["It has held 10^6 litres since 1998 [2]"]


@pytest.mark.parametrize("in_1904", [False, True])
def test_a_date_is_the_same_in_either_epoch(in_1904):
    book = Book(date_1904=in_1904, default_date_format="m/d/yy")
    book.sheet.write("A1", datetime.date(2020, 8, 3))
    assert texts(book.document()) == ["3 August 2020"]


@pytest.mark.parametrize(
    "state", [lambda sheet: sheet.autofilter("A1:B2"), lambda sheet: sheet.repeat_rows(0)]
)
def test_a_filter_or_a_print_title_states_the_header(state):
    book = Book([["Oslo", "Bergen"], ["Ann", "Bo"]])
    state(book.sheet)
    assert texts(book.document()) == ["Oslo: Ann; Bergen: Bo"]


def test_defined_tables_that_touch_stay_apart():
    book = Book()
    for cells, headers, row in (
        ("A1:B2", ("Room", "Seats"), ["Blue", 4]),
        ("C1:D2", ("Car", "Doors"), ["Van", 2]),
    ):
        book.sheet.add_table(cells, {"data": [row], "columns": [{"header": header} for header in headers]})
    assert texts(book.document()) == ["Room: Blue; Seats: 4", "Car: Van; Doors: 2"]


@pytest.mark.parametrize(
    ("result", "shown", "left_out"),
    [
        (20, "20", {}),
        (0, "(no value)", {"uncalculated formula": 1}),
        ("", "(no value)", {"uncalculated formula": 1}),
        ("#DIV/0!", "(no value)", {"error value": 1}),
    ],
)
def test_a_formula_without_a_result_is_neither_a_gap_nor_a_zero(result, shown, left_out):
    book = Book(STAFF[:2])
    book.sheet.write_formula("C2", "=2*10", None, result)
    document = book.document()
    assert (texts(document), dict(document.left_out)) == (
        [f"Name: Ann; Office: Oslo; Pay: {shown}"],
        left_out,
    )


def test_a_zero_that_was_calculated_is_kept():
    book = Book()
    book.sheet.write_formula("A1", "=1-1", None, 0)
    assert texts(book.document(calculated=(' fullCalcOnLoad="1"', ""))) == ["0"]


def test_a_text_box_is_read_and_charts_and_notes_are_reported():
    book = Book(STAFF)
    book.sheet.insert_textbox("A9", "The figures are unaudited.")
    book.sheet.write_comment("A2", "secret")
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=Sheet1!C2:C4"})
    book.sheet.insert_chart("F1", chart)
    document = book.document()
    assert texts(document)[-1] == "The figures are unaudited."
    assert dict(document.left_out) == {"chart": 1, "comment": 1}


@pytest.mark.parametrize(("state", "shown"), [("<x:Checked>1</x:Checked>", "yes"), ("", "no")])
def test_a_check_box_is_written_into_the_cell_under_it(state, shown):
    book = Book([["Task", "Hours", "State"], ["Audit", 4]])
    book.sheet.insert_button("C2", {"caption": "Done"})
    document = book.document(box=('ObjectType="Button">', f'ObjectType="Checkbox">{state}'))
    assert texts(document) == [f"Task: Audit; Hours: 4; State: Done: {shown}"]


def test_a_check_box_may_have_its_state_only_in_its_properties():
    book = Book()
    book.sheet.insert_button("A1", {"caption": "Done"})
    relationship = '<Relationship Id="c" Type="relationships/ctrlProp" Target="/xl/c.xml"/>'
    document = book.document(
        parts=[("xl/c.xml", '<formControlPr objectType="CheckBox" checked="Checked"/>')],
        box=('ObjectType="Button"', 'ObjectType="Checkbox"'),
        control=("</worksheet>", '<controls><control shapeId="1" r:id="c"/></controls></worksheet>'),
        related=("</Relationships>", f"{relationship}</Relationships>"),
    )
    assert texts(document) == ["Done: yes"]


@pytest.mark.parametrize("address", ["external:people/Ann Reid.docx", "external:C:\\people\\Ann Reid.docx"])
def test_a_link_to_a_file_leads_to_its_name(address):
    book = Book(STAFF[:2])
    book.sheet.write_url("A2", address, string="Ann")
    book.sheet.write_url("B2", "https://example.org/oslo.html", string="Oslo")
    [passage] = book.document().passages()
    assert [(link.target, link.anchor) for link in passage.links] == [("Ann Reid", "Ann")]


def test_far_apart_cells_and_a_merge_of_nearly_the_whole_sheet_are_read():
    book = Book()
    for at in range(300):
        book.sheet.write(10 * at, 5 * at, f"word{at}")
    book.sheet.merge_range("A40000:B40000", "last")
    said = " ".join(texts(book.document(merge=("A40000:B40000", "A40000:XFD1048576"))))
    assert all(word in said for word in ["last", *(f"word{at}" for at in range(300))])


def test_a_long_string_that_is_shared_without_end_is_refused():
    with pytest.raises(InputError, match="over 100,000,000 characters"):
        Book([["x" * 32000] * 3200]).document()


def test_an_entity_is_not_resolved(tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE sst [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]><sst '
    assert texts(Book([["Oslo"]]).document(doctype=("<sst ", doctype), use=("Oslo", "Oslo&e;"))) == ["Oslo"]


@pytest.mark.parametrize("name", ["R&D <1>", "R&#38;D"])
def test_an_ampersand_in_a_name_or_a_format_is_read_as_typed(name):
    book = Book()
    book.add_worksheet(name).write(0, 0, 5, book.add_format({"num_format": '0 "P&L"'}))
    assert [(passage.section, passage.text) for passage in book.document().passages()] == [(name, "5 P&L")]


def test_white_text_on_white_is_left_out():
    book = Book(STAFF)
    book.sheet.write_row(0, 0, STAFF[0], book.add_format({"font_color": "white", "bg_color": "navy"}))
    book.sheet.write("C2", 10, book.add_format({"font_color": "white"}))
    book.sheet.write("C3", 20, book.add_format({"font_color": "white", "num_format": "[Blue]0"}))
    document = book.document()
    assert texts(document)[:2] == ["Name: Ann; Office: Oslo", "Name: Bo; Office: Bergen; Pay: 20"]
    assert dict(document.left_out) == {"hidden cell": 1}


@pytest.mark.parametrize("painter", ["table", "rule"])
def test_white_text_is_read_where_a_table_or_a_rule_may_colour_its_cell(painter):
    book = Book(STAFF)
    if painter == "table":
        book.sheet.add_table("A1:C4", {"columns": [{"header": name} for name in STAFF[0]]})
    else:
        book.sheet.conditional_format("C2:C4", {"type": "2_color_scale"})
    book.sheet.write("C2", 10, book.add_format({"font_color": "white"}))
    assert texts(book.document())[0] == "Name: Ann; Office: Oslo; Pay: 10"


def test_a_rule_that_strikes_text_out_is_reported():
    book = Book(STAFF)
    struck = book.add_format({"font_strikeout": True})
    book.sheet.conditional_format("A2:C4", {"type": "formula", "criteria": "=$C2>25", "format": struck})
    assert dict(book.document().left_out) == {"conditional strike-out": 1}


def test_white_text_on_white_is_left_out_of_a_binary_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    sheet.write(0, 0, "Seen", xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour blue"))
    sheet.write(1, 0, "secret", xlwt.easyxf("font: colour white"))
    book.save(data := io.BytesIO())
    [document] = read_xls(data.getvalue(), FILE)
    assert (texts(document), dict(document.left_out)) == (["Seen"], {"hidden cell": 1})


def test_a_binary_workbook_reads_as_it_is_shown():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Staff")
    for at, header in enumerate(["Team", "Secret", "Start", "Pay", "Notice"]):
        sheet.write(0, at, header, xlwt.easyxf("font: bold on"))
    sheet.write_merge(1, 3, 0, 0, "Ops")
    for row in (1, 2, 3):
        sheet.write(row, 1, "secret")
        sheet.write(row, 2, datetime.date(2020, 8, row), xlwt.easyxf(num_format_str="m/d/yy"))
        sheet.write(row, 3, 1000 * row, xlwt.easyxf(num_format_str="[$CHF] #,##0"))
        sheet.write_rich_text(row, 4, [("30", xlwt.easyfont("struck_out on")), (f"{row}0 days", xlwt.Font())])
    sheet.col(1).hidden = sheet.row(2).hidden = True
    book.add_sheet("Hidden").visibility = 1
    book.save(data := io.BytesIO())
    [document] = read_xls(data.getvalue(), FILE)
    assert texts(document) == [
        "Team: Ops; Start: 1 August 2020; Pay: CHF 1,000; Notice: 10 days",
        "Team: Ops; Start: 3 August 2020; Pay: CHF 3,000; Notice: 30 days",
    ]
    assert {"hidden row", "hidden column", "hidden sheet"} < dict(document.left_out).keys()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("f.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("f.xls", b"<html><table><tr><td>Ann</td></tr></table>", "web page, CSV"),
        ("f.xls", b"Name\tPay\nAnn\t10\n", "web page, CSV"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_named_with_the_cause(tmp_path, read, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=rf"{name}.*{cause}"):
        read(tmp_path / name)


def test_real_workbooks_keep_their_text_boxes_and_figures(read, public_data):
    assert any(
        "unaudited information" in p.text for p in read(public_data("samples/real-files/vodafone.xlsx"))
    )
    segments = read(public_data("samples/real-files/2023-half-year-analyses-by-segment.xlsx"))
    assert any("Zone NA" in p.text and "Sales [a]: 12,138" in p.text for p in segments)
