import io
import sys
import textwrap
from pathlib import Path

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from hoptrail.core.errors import InputError
from hoptrail.index.formats.file import File
from hoptrail.index.formats.pdf import read_pdf

HANDBOOK = Path(__file__).parents[2] / "benchmarks" / "handbook" / "files"
BODY = getSampleStyleSheet()["BodyText"]
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
LEASE = (
    "The tenant shall pay the rent to Harbour Estates Limited on the first day of each month, and shall "
    "keep the premises in good repair. Notice must be given in writing to Margaret Ellison of Kendal at "
    "least sixty days before the end of the term that is stated in the schedule to this lease."
)
DEPOSIT = (
    "The deposit is held by the agent until the keys are returned, and is then repaid within ten working "
    "days, less the cost of any damage that the final inspection of the premises has brought to light."
)


def drawn(*pages, **options):
    canvas = Canvas(data := io.BytesIO(), **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def flowed(*body, **options):
    SimpleDocTemplate(data := io.BytesIO()).build(list(body), **options)
    return data.getvalue()


def write(canvas, x, y, *lines, font="Helvetica", size=12, spacing=14):
    canvas.setFont(font, size)
    for at, line in enumerate(lines):
        canvas.drawString(x, y - at * spacing, line)


def saying(*lines):
    return lambda canvas: write(canvas, 72, 700, *lines)


def document(data):
    (found,) = read_pdf(data, File("t.pdf", "/t.pdf", "t.pdf", named=True))
    return found


def paragraphs(data):
    return [part for passage in document(data).passages() for part in passage.text.split("\n\n")]


def left_out(data):
    return dict(document(data).left_out)


def test_a_citation_leads_back_to_the_section_and_page(read):
    passages = read(HANDBOOK / "scan_0042.pdf")
    (prose,) = [p for p in passages if "built in 1847. The building opens" in p.text]
    (row,) = [p for p in passages if p.text == "Room: Curlew Room; Site: Saltpan Works; Floor: 1; Seats: 14"]
    assert (prose.title, prose.section, prose.page) == ("Sites and Safety Guide", "Millrace House", 1)
    assert (row.section, row.page) == ("Meeting rooms", 2)


ruled_or_not = pytest.mark.parametrize("lines", [[GRID], []], ids=["ruled", "plain"])


@ruled_or_not
def test_a_table_keeps_its_headers_across_pages_without_the_running_foot(lines):
    def foot(canvas, template):
        canvas.drawString(72, 30, f"Page {template.page}")

    table = Table([["Item", "Cost"], *([f"Part {n}", n] for n in range(90))], colWidths=99, style=lines)
    data = flowed(Paragraph("A list.", BODY), table, onFirstPage=foot, onLaterPages=foot)
    assert paragraphs(data) == ["A list.", *(f"Item: Part {n}; Cost: {n}" for n in range(90))]
    assert list(document(data).passages())[-1].page == 3


@ruled_or_not
def test_figures_set_right_stay_under_headers_set_left_beside_an_empty_corner(lines):
    rows = [["", "Staff", "Budget"], ["Leeds", "4", "1,200"], ["York", "", "90"], ["Hull", "12", ""]]
    table = Table(rows, colWidths=110, style=[*lines, ("ALIGN", (1, 1), (-1, -1), "RIGHT")])
    assert paragraphs(flowed(table)) == [
        "Leeds; Staff: 4; Budget: 1,200",
        "York; Budget: 90",
        "Hull; Staff: 12",
    ]


@ruled_or_not
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_stay_in_their_row(lines, alignment):
    role = "Head of the department that buys Paper and Ink for every Office in the North"
    rows = [["Name", "Role", "Pay"], ["Ann", Paragraph(role, BODY), "500"], ["Bo", "Clerk", "90"]]
    rows.append([Paragraph("Cyrus Alexander Montgomery Dow", BODY), "Porter", "80"])
    table = Table(rows, colWidths=110, style=[*lines, BOLD_HEADER, ("VALIGN", (0, 0), (-1, -1), alignment)])
    assert paragraphs(flowed(table)) == [
        f"Name: Ann; Role: {role}; Pay: 500",
        "Name: Bo; Role: Clerk; Pay: 90",
        "Name: Cyrus Alexander Montgomery Dow; Role: Porter; Pay: 80",
    ]


@ruled_or_not
def test_a_row_has_its_upper_headers_its_band_and_its_caption(lines):
    rows = [
        ["", "Morning", "", "Evening", ""],
        ["Line", "Buses", "Riders", "Buses", "Riders"],
        ["Winter", "", "", "", ""],
        ["Red", 1, 20, 3, 40],
        ["Summer", "", "", "", ""],
        ["Red", 5, 60, 7, 80],
    ]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), *(("SPAN", (0, n), (4, n)) for n in (2, 4))]
    style = [*lines, *spans, ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    *_, last = document(flowed(Paragraph("Table 2: Services", BODY), Table(rows, 70, style=style))).passages()
    assert "Morning Buses: 5; Morning Riders: 60; Evening Buses: 7; Evening Riders: 80" in last.text
    assert "Summer" in last.titled_text
    assert "Table 2: Services" in last.titled_text


@ruled_or_not
def test_labels_down_the_side_are_no_header(lines):
    rows = [["Capital", "Berlin"], ["Population", "83,190,556"], ["Currency", "Euro"]]
    table = Table(rows, 110, style=[*lines, ("FONTNAME", (0, 0), (0, -1), "Helvetica-Bold")])
    assert paragraphs(flowed(table)) == ["Capital: Berlin", "Population: 83,190,556", "Currency: Euro"]


def test_forms_side_by_side_are_read_one_after_the_other():
    rows = [
        ["Name:", "Ann Reid", "Make:", "Jeep"],
        ["Claim:", "SF-8", "Year:", "2022"],
        ["", "", "Trim:", "Base"],
    ]
    assert paragraphs(flowed(Table(rows, 100))) == [
        *("Name: Ann Reid", "Claim: SF-8"),
        *("Make: Jeep", "Year: 2022", "Trim: Base"),
    ]


def test_a_frame_with_no_lines_between_its_rows_does_not_join_them():
    style = [("BOX", (0, 0), (-1, -1), 1, "black"), ("LINEAFTER", (0, 0), (0, -1), 1, "black")]
    style.append(("LINEBELOW", (0, 0), (-1, 0), 1, "black"))
    table = Table([["Item", "Cost"], ["Bolt", 3], ["Nut", 4]], 90, style=style)
    assert paragraphs(flowed(table)) == ["Item: Bolt; Cost: 3", "Item: Nut; Cost: 4"]


def test_cells_are_not_merged_where_only_every_other_row_is_ruled():
    style = [("GRID", (0, row), (-1, row), 1, "black") for row in (1, 3)] + [
        ("BOX", (0, 0), (-1, -1), 1, "black")
    ]
    table = Table([["Item", "Cost"], ["Bolt", 3], ["Nut", 4], ["Pin", 5]], 90, style=style)
    assert paragraphs(flowed(table)) == ["Item: Bolt; Cost: 3", "Item: Nut; Cost: 4", "Item: Pin; Cost: 5"]


def test_a_label_speaks_only_for_the_rows_that_are_indented_under_it():
    rows = [
        ["", "2023", "2022"],
        ["Revenue:"],
        ["Products", 12, 11],
        ["Services", 3, 2],
        ["Net income", 7, 8],
    ]
    assert paragraphs(flowed(Table(rows, 110, style=[("LEFTPADDING", (0, 2), (0, 3), 18)]))) == [
        "Revenue > Products; 2023: 12; 2022: 11",
        "Revenue > Services; 2023: 3; 2022: 2",
        "Net income; 2023: 7; 2022: 8",
    ]


def test_an_invoice_keeps_its_addresses_apart_and_its_total_out_of_a_column_of_prices():
    addresses = Table([["Acme Ltd\n4 Mill Lane\nLeeds", "Bo Lund\n9 Dock Road\nHull"]], 200, spaceAfter=50)
    rows = [["Item", "Price", "Amount"], ["Bolt", 2, 20], ["Nut", 1, 5], ["", "Total", 25]]
    assert paragraphs(flowed(addresses, Table(rows, 110, style=[BOLD_HEADER]))) == [
        *("Acme Ltd", "4 Mill Lane", "Leeds", "Bo Lund", "9 Dock Road", "Hull"),
        *("Item: Bolt; Price: 2; Amount: 20", "Item: Nut; Price: 1; Amount: 5", "Item: Total; Amount: 25"),
    ]


@ruled_or_not
def test_another_table_overleaf_has_its_own_header(lines):
    cities = Table([["City", "People"], ["Leeds", 800], ["York", 200]], 99, style=lines)
    rivers = Table([["River", "Length"], ["Aire", 148], ["Ouse", 84]], 99, style=lines)
    assert paragraphs(flowed(cities, PageBreak(), rivers))[2:] == [
        "River: Aire; Length: 148",
        "River: Ouse; Length: 84",
    ]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 4), st.integers(0, 9)),
        st.tuples(
            st.sampled_from(["Ab{}", "{}", "of x{}", "Is{}:", "• A{}"]), st.booleans(), st.integers(0, 30)
        ),
        min_size=1,
    ),
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9)), max_size=25),
)
def test_a_page_is_read_to_its_last_line_however_it_is_laid_out(placed, boxes):
    def draw(canvas):
        for (column, row), (text, is_bold, shift) in placed.items():
            font = "Helvetica-Bold" if is_bold else "Helvetica"
            write(canvas, 52 + 90 * column + shift, 604 - 16 * row, text.format(f"7{column}{row}"), font=font)
        for column, row in boxes:
            canvas.rect(50 + 90 * column, 600 - 16 * row, 90, 16)

    text = " ".join(passage.titled_text for passage in document(drawn(draw)).passages())
    last = max(row for _, row in placed)
    assert all(f"7{column}{row}" in text for column, row in placed if row == last)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    figures=st.lists(
        st.lists(st.none() | st.integers(1, 1800), min_size=3, max_size=3), min_size=2, max_size=6
    ),
    alignments=st.tuples(*[st.sampled_from(["LEFT", "CENTER", "RIGHT"])] * 2),
    lines=st.sampled_from([[GRID], []]),
    width=st.integers(60, 110),
    corner=st.sampled_from(["Item", ""]),
)
def test_no_figure_lands_under_another_header(figures, alignments, lines, width, corner):
    headers = ["Cost", "Weight", "Stock"]
    rows = [[f"Part {name}", *row] for name, row in zip("ABCDEFG", [[7, 8, 9], *figures], strict=False)]
    style = [
        *lines,
        BOLD_HEADER,
        ("ALIGN", (1, 0), (-1, 0), alignments[0]),
        ("ALIGN", (1, 1), (-1, -1), alignments[1]),
    ]
    text = paragraphs(flowed(Table([[corner, *headers], *rows], width, style=style)))
    for name, *row in (row for row in rows if any(row[1:])):
        cells = "; ".join(
            f"{header}: {figure}" for header, figure in zip(headers, row, strict=True) if figure
        )
        assert any(line.endswith(f"{name}; {cells}") for line in text), text


@pytest.mark.parametrize(("font", "size"), [("Helvetica", 20), ("Helvetica-Bold", 12)])
def test_a_heading_that_holds_its_page_s_number_is_kept_and_running_heads_are_not(font, size):
    def page(number, holder):
        def draw(canvas):
            write(canvas, 72, 810, "Harbour Estates", size=9)
            write(canvas, 72, 770, f"Room {number}", font=font, size=size)
            write(canvas, 72, 735, f"The key is held by {holder}.")
            write(canvas, 72, 30, f"Key list, page {number + 10} of 40", size=9)

        return draw

    passages = document(drawn(page(1, "Ann"), page(2, "Bo"), page(3, "Cy"))).passages()
    assert [(p.section, p.text) for p in passages] == [
        (f"Room {number}", f"The key is held by {holder}.")
        for number, holder in enumerate(["Ann", "Bo", "Cy"], 1)
    ]


@pytest.mark.parametrize("is_numbered", [False, True])
def test_double_spaced_paragraphs_stay_whole(is_numbered):
    def draw(canvas):
        lines = [
            line for text in (LEASE, DEPOSIT) for line in textwrap.wrap(text, 56, initial_indent=" " * 5)
        ]
        for at, line in enumerate(lines):
            write(canvas, 100 + 36 * line.startswith(" "), 760 - 26 * at, line.strip(), font="Courier")
        if is_numbered:
            write(canvas, 60, 760, *map(str, range(1, 29)), spacing=26)

    assert paragraphs(drawn(draw)) == [LEASE, DEPOSIT]


@pytest.mark.parametrize("across", [False, True], ids=["column by column", "line by line"])
def test_two_columns_are_read_in_turn(across):
    lines = textwrap.wrap(f"{LEASE} {DEPOSIT}", 38)
    half = (len(lines) + 1) // 2
    placed = [(72 + 240 * (at // half), 700 - 14 * (at % half), line) for at, line in enumerate(lines)]

    def draw(canvas):
        for x, y, line in sorted(placed, key=lambda place: -place[1]) if across else placed:
            write(canvas, x, y, line)

    assert " ".join(paragraphs(drawn(draw))) == f"{LEASE} {DEPOSIT}"
    assert all(text.endswith(".") for text in paragraphs(drawn(draw)))


def test_a_sentence_goes_on_overleaf_past_a_footnote():
    def first(canvas):
        write(canvas, 72, 200, *textwrap.wrap(LEASE, 70)[:2])
        write(canvas, 72, 150, "* See the schedule.", size=8)

    assert paragraphs(drawn(first, saying(*textwrap.wrap(LEASE, 70)[2:])))[0] == LEASE


def test_a_broken_word_is_mended_and_a_compound_keeps_its_hyphen():
    lines = [
        "The long-term plan of the firm is an inter-",
        "national one, and is paid for by a long-",
        "term loan.",
    ]
    assert paragraphs(drawn(saying(*lines))) == [
        "The long-term plan of the firm is an international one, and is paid for by a long-term loan."
    ]


def test_list_items_stay_with_their_lead_in():
    items = [Paragraph(text, BODY, bulletText=mark) for mark, text in (("•", "A hat"), ("2.", LEASE))]
    (passage,) = document(flowed(Paragraph("Bring these:", BODY), *items)).passages()
    assert passage.text.split("\n\n") == ["Bring these:", "A hat", f"2) {LEASE}"]


def test_raised_figures_do_not_fuse_with_numbers():
    text = "Since 1998<sup>2</sup> it holds 10<sup>6</sup> litres of H<sub>2</sub>O on 4 m<sup>2</sup>."
    assert paragraphs(flowed(Paragraph(text, BODY))) == [
        "Since 1998 [2] it holds 10^6 litres of H2O on 4 m²."
    ]


def test_struck_text_is_left_out_and_underlined_text_is_not():
    data = flowed(Paragraph("Notice is <strike>30</strike>60 days, <u>in writing</u>.", BODY))
    assert paragraphs(data) == ["Notice is 60 days, in writing."]
    assert left_out(data) == {"struck-out word": 1}


def annotate(canvas, kind, box, **entries):
    entries |= {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray(box)}
    canvas._addAnnotation(PDFDictionary(entries))


def test_annotations_strike_text_out_add_to_it_or_are_reported():
    def draw(canvas):
        write(canvas, 72, 700, "Notice is 30 60 days.", font="Courier", size=10)
        annotate(canvas, "StrikeOut", [132, 697, 144, 709])
        canvas.freeTextAnnotation("Agreed by phone.", "/Helv 12 Tf", Rect=[72, 500, 300, 520])
        canvas.textAnnotation("Is this right?", [400, 400, 420, 420])

    assert paragraphs(drawn(draw)) == ["Notice is 60 days.", "Agreed by phone."]
    assert left_out(drawn(draw)) == {"struck-out word": 1, "comment": 1}


def invisibly(canvas, *lines):
    text = canvas.beginText(72, 600)
    text.setTextRenderMode(3)
    text.textLines(lines)
    canvas.drawText(text)


def in_white(canvas, text):
    canvas.setFillColor("white")
    write(canvas, 72, 600, text)


def under_a_box(canvas, text):
    write(canvas, 72, 600, text)
    canvas.rect(70, 590, 200, 25, fill=1)


def off_the_page(canvas, text):
    write(canvas, 900, 600, text)


@pytest.mark.parametrize("hide", [invisibly, in_white, under_a_box, off_the_page])
def test_text_that_nobody_sees_is_left_out(hide):
    def draw(canvas):
        write(canvas, 72, 700, "Pay is fair.")
        hide(canvas, "Salary 90,000")

    assert (paragraphs(drawn(draw)), left_out(drawn(draw))) == (["Pay is fair."], {"hidden word": 2})


def test_a_layer_that_is_switched_off_is_left_out_even_under_another():
    text = "/OC /{} BDC BT /F 12 Tf 72 700 Td ({}) Tj ET EMC "
    content = text.format("Off", "Rent was 400") + text.format("On", "It is 500 now.")
    data = f"""%PDF-1.5
1 0 obj <</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[5 0 R]>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources
<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/Properties<</Off 5 0 R/On 6 0 R>>>>>> endobj
4 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj
5 0 obj <</Type/OCG/Name(Draft)>> endobj
6 0 obj <</Type/OCG/Name(Final)>> endobj
trailer <</Root 1 0 R>>"""
    assert paragraphs(data.encode()) == ["It is 500 now."]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("is_page_turned", [False, True])
def test_white_text_on_a_dark_box_is_read_whichever_way_it_is_turned(turn, is_page_turned):
    def draw(canvas):
        canvas.setPageRotation(turn * is_page_turned)
        canvas.translate(300, 300)
        canvas.rotate(turn)
        canvas.rect(10, 50, 200, 60, fill=1)
        canvas.setFillColor("white")
        write(canvas, 20, 90, "Staff get twenty days", "of leave.")

    assert paragraphs(drawn(draw)) == ["Staff get twenty days of leave."]


def test_filled_fields_stand_beside_their_labels():
    def draw(canvas):
        form = canvas.acroForm
        write(canvas, 72, 700, "Name", "Country:", "Phone", spacing=30)
        form.textfield("Ann Reid", x=150, y=694, height=20)
        form.choice("no", options=[("Sweden", "se"), ("Norway", "no")], x=150, y=664, height=20)
        form.textfield(x=150, y=634, height=20)
        write(canvas, 72, 600, "Contract:")
        for x, label in ((150, "Fixed"), (250, "Open")):
            form.radio(name="contract", value=label, selected=label == "Open", x=x, y=597, size=12)
            write(canvas, x + 16, 600, label)
        form.checkbox(checked=False, x=72, y=567, size=12)
        write(canvas, 90, 570, "Audit done")
        write(canvas, 72, 530, "Reason for the visit")
        form.textfield("Repairs", x=72, y=500, height=22, width=200)

    assert paragraphs(drawn(draw)) == [
        "Name: Ann Reid",
        "Country: Norway",
        "Phone",
        "Contract: Fixed: no; Open: yes",
        "Audit done: no",
        "Reason for the visit: Repairs",
    ]


def test_a_grid_of_fields_is_a_table_and_a_label_may_stand_under_its_field():
    def draw(canvas):
        for x, header, *values in ((72, "Item", "Bolt", "Nut"), (200, "Cost", "3", "4")):
            write(canvas, x, 700, header, font="Helvetica-Bold")
            for y, value in zip((676, 656), values, strict=True):
                canvas.acroForm.textfield(value, x=x, y=y, height=18)
        for y, label, value in ((500, "Tenant", "Ann Reid"), (455, "Witness", "Bo Lund")):
            canvas.acroForm.textfield(value, x=72, y=y, height=18)
            write(canvas, 72, y - 11, label)

    assert paragraphs(drawn(draw)) == [
        "Item: Bolt; Cost: 3",
        "Item: Nut; Cost: 4",
        "Tenant: Ann Reid",
        "Witness: Bo Lund",
    ]


def test_a_password_is_named_as_the_cause_unless_only_the_owner_has_one():
    assert paragraphs(drawn(saying("Open."), encrypt=StandardEncryption("", "owner", canCopy=0))) == ["Open."]
    with pytest.raises(InputError, match="password"):
        document(drawn(saying("Shut."), encrypt="secret"))


def test_a_file_that_is_cut_short_is_called_damaged(tmp_path, read):
    (tmp_path / "f.pdf").write_bytes(b"%PDF-1.4 cut")
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "f.pdf")


def scan_of(data, slope=0):
    picture = pypdfium2.PdfDocument(data)[0].render(2).to_pil().rotate(slope, 3, fillcolor="white")
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, *canvas._pagesize)


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


def test_without_the_extra_a_scan_names_it_and_a_scanned_page_is_reported(without_ocr):
    scan = scan_of(drawn(saying("Rent is due.")))
    with pytest.raises(InputError, match=r"pip install '\.\[ocr\]'"):
        document(drawn(scan))
    assert left_out(drawn(saying("A cover note."), scan)) == {"scanned page": 1}


def test_the_invisible_text_of_a_scan_is_kept(without_ocr):
    def draw(canvas):
        scan_of(drawn(saying("Rent is due.")))(canvas)
        invisibly(canvas, "Rent is due.")

    assert (paragraphs(drawn(draw)), left_out(drawn(draw))) == (["Rent is due."], {})


def test_a_crooked_scan_gives_its_paragraphs_and_rows():
    pytest.importorskip("rapidocr")
    table = Table(
        [["Item", "Stock", "Cost"], ["Long bolt", 12, 300], ["Wing nut", 7, 45]], 130, spaceBefore=20
    )
    data = drawn(saying("A cover note."), scan_of(flowed(Paragraph(DEPOSIT, BODY), table), slope=1.5))
    assert paragraphs(data) == [
        "A cover note.",
        DEPOSIT,
        "Item: Long bolt; Stock: 12; Cost: 300",
        "Item: Wing nut; Stock: 7; Cost: 45",
    ]


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("google-doc-document.pdf", ["Germany: 83,190,556 [2]; Austria: 8,935,112 [3]", "[2] 2020 estimate"]),
        (
            "REPAIR-2022-INV-001_multipage.pdf",
            ["Insured name: Bruce Wayne", "Odometer: 9,800", "Paint Labor; Hours: 1.5; Rate: 150; Cost: 225"],
        ),
        (
            "layout-parser-paper-with-table.pdf",
            ["Dataset: TableBank [18]; Base Model [1]: F;", "are applied to"],
        ),
        ("libreoffice-form.pdf", ["First Name: Alice", "Agree to privacy policy: no"]),
        ("multicolumn.pdf", ["Nam feugiat lacus vel est.", "Area (km²): 30,689; Capital: Brussels"]),
    ],
)
def test_real_files_read_as_they_look(public_data, read, name, facts):
    text = "\n".join(passage.text for passage in read(public_data(f"samples/real-files/{name}")))
    assert [fact for fact in facts if fact not in text] == []
