import csv
import html
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.core.text import words
from hoptrail.index.formats.blocks import Row
from hoptrail.index.formats.delimited import read_csv
from hoptrail.index.formats.file import File
from hoptrail.index.formats.tables import Cell, read_sheet, read_table
from hoptrail.index.formats.web import read_html

FILE = File("t", "/t", "t", named=True)


def passages(data, read=read_csv):
    return [passage for document in read(data, FILE) for passage in document.passages()]


def shown(text, read=read_csv):
    """Write "|" for a line's end. Each passage comes with its section, if it has one."""
    found = passages(text.replace("|", "\n").encode(), read)
    return [(f"[{p.section}] " if p.section else "") + p.text.replace("\n\n", " / ") for p in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tool,Owner|Saw,Al Moe|Axe,Bo Ek", ["Tool: Saw; Owner: Al Moe", "Tool: Axe; Owner: Bo Ek"]),
        ("Bird,Wingspan,Clutch|Wren,15,6", ["Bird: Wren; Wingspan: 15; Clutch: 6"]),
        ("given_name,homeTown|Al,Oslo", ["given_name: Al; homeTown: Oslo"]),
        (
            "Room,Seats|Kestrel Room,8|Curlew Room,14",
            ["Room: Kestrel Room; Seats: 8", "Room: Curlew Room; Seats: 14"],
        ),
        ("Role,Salary|Manager,50|Director,60", ["Role: Manager; Salary: 50", "Role: Director; Salary: 60"]),
        ("Region,2022,2023|North,410,730", ["Region: North; 2022: 410; 2023: 730"]),
        (",Peru,Chile|Capital,Lima,Santiago", ["Capital; Peru: Lima; Chile: Santiago"]),
        ("Name,1,2,3|Al,7,8,9", ["Name: Al; 1: 7; 2: 8; 3: 9"]),
        ("Name,,Role|Al,x,Cook|Bo,y,Welder", ["Name: Al; x; Role: Cook", "Name: Bo; y; Role: Welder"]),
        ("Name|Al Moe|Bo Ek", ["Name: Al Moe", "Name: Bo Ek"]),
        ("Name,Pay||Al,5||Bo,6", ["Name: Al; Pay: 5", "Name: Bo; Pay: 6"]),
        ("Name,Al,Bo|City,Oslo,Rome|Age,30,40", ["City; Al: Oslo; Bo: Rome", "Age; Al: 30; Bo: 40"]),
        ("Years ended May,2022,2023|Cash,4,7", ["[Years ended May] Cash; 2022: 4; 2023: 7"]),
    ],
)
def test_a_header_is_told_from_its_words_and_from_what_is_under_it(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Al Moe,Oslo,Director|Bo Ek,Rome,Cook|Cy Li,Bern,Welder",
        "Al Moe,Sales,Manager|Bo Ek,Design,Cook",
        "Desk,100,200|Chair,50,70",
        "Sofa,1999|Chair,50|Lamp,70",
        "Coffee,Free|Tea,2|Cake,3",
        "Al,Oslo,TBD|Bo,Rome,4|Cy,Bern,5",
        "2024-01-05,Rent,Landlord|2024-01-06,Soup,Grocer",
        "Wren,Brown|Heron,Grey",
        "al@x.org,Owner|bo@x.org,Guest",
    ],
)
def test_cells_stay_plain_where_no_header_is_certain(text):
    assert shown(text) == [line.replace(",", "; ") for line in text.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Company,Acme|Employees,40|Founded,1998", ["Company: Acme / Employees: 40 / Founded: 1998"]),
        ("Department,Sales|Owner,Al|Budget,5", ["Department: Sales / Owner: Al / Budget: 5"]),
        ("Mascot:,Otter|Anthem:,None yet", ["Mascot: Otter / Anthem: None yet"]),
        ("Name,Al,Phone,555 0100|City,Oslo,Age,30", ["Name: Al / Phone: 555 0100 / City: Oslo / Age: 30"]),
        (
            "Invoice|Customer,Acme|Item,Qty,Price|Bolt,2,5",
            ["[Invoice] Customer: Acme", "[Invoice] Item: Bolt; Qty: 2; Price: 5"],
        ),
        (
            ",,Invoice no,A-17|Item,Qty,Price,Total|Bolt,2,5,10",
            ["Invoice no: A-17", "Item: Bolt; Qty: 2; Price: 5; Total: 10"],
        ),
        (
            "Item,Price|Bolt,5||Approved by,Al Moe|Date,3 May 2024",
            ["Item: Bolt; Price: 5", "Approved by: Al Moe / Date: 3 May 2024"],
        ),
    ],
)
def test_labels_down_the_side_make_one_record(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Shop,2023,,2024,|,In,Out,In,Out|North,1,2,3,4",
            "Shop: North; 2023 In: 1; 2023 Out: 2; 2024 In: 3; 2024 Out: 4",
        ),
        (
            ",,2023,,,2024,|Shop,Min,Mean,Max,Min,Mean,Max|North,1,2,3,4,5,6",
            "Shop: North; 2023 Min: 1; 2023 Mean: 2; 2023 Max: 3; 2024 Min: 4; 2024 Mean: 5; 2024 Max: 6",
        ),
        (
            "Name,Home,,Phone|,City,Country,|Al,Bern,Peru,12",
            "Name: Al; Home City: Bern; Home Country: Peru; Phone: 12",
        ),
        (
            ",,Year ended May,|,2019,2018,2017|Cash,5,6,7",
            "Cash; Year ended May 2019: 5; Year ended May 2018: 6; Year ended May 2017: 7",
        ),
        (
            "In CHF,,,H1 2023|,Sales,,Profit|Zone A,5,,6|Zone B,7,–,8",
            "[In CHF] Zone A; H1 2023 Sales: 5; H1 2023 Profit: 6",
        ),
        (",2019,2018|,£m,£m|Cash,5,6", "Cash; 2019 £m: 5; 2018 £m: 6"),
    ],
)
def test_several_header_rows_name_each_column_together(text, expected):
    assert shown(text)[0] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ticket,Price|Summer,|Adult,18|Winter,|Adult,12|Total,30",
            [
                "Summer; Ticket: Adult; Price: 18",
                "Winter; Ticket: Adult; Price: 12",
                "Ticket: Total; Price: 30",
            ],
        ),
        (
            "Name,City,Age|Al,Oslo,3|Bo,,|Cy,Rome,4",
            ["Name: Al; City: Oslo; Age: 3", "Bo", "Name: Cy; City: Rome; Age: 4"],
        ),
        ("Name,Phone|Al,|Bo,12|Cy,|Di,34", ["Al", "Name: Bo; Phone: 12", "Cy", "Name: Di; Phone: 34"]),
        ("Name,Pay|Al,5|Source: payroll.,", ["Name: Al; Pay: 5", "Source: payroll."]),
    ],
)
def test_a_band_names_its_rows_and_a_row_with_values_missing_names_none(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Team,Name,Age|Ops,Al,3|,Bo,4|Dev,Cy,5|,Di,6", "Team: Dev; Name: Di; Age: 6"),
        ("Region,Town,Shop|East,Ayr,A1|,,A2|,Ely,E1|West,Rye,R1|,,R2", "Region: West; Town: Rye; Shop: R2"),
        ("Year,Name|2023,Al|,Bo|2024,Cy|,Di", "Year: 2024; Name: Di"),
        ("Name,City|Al,Oslo|Bo,ditto", "Name: Bo; City: Oslo"),
        ("Name,Note,Age|Al,away,3|Bo,,4|Cy,ill,5|Di,,6", "Name: Di; Age: 6"),
        ("Title,Name,Age|Dr,Al,3|,Bo,4|Dr,Cy,5|,Di,6", "Name: Di; Age: 6"),
        ("Id,Name,Age|17,Al,3|,Bo,4|19,Cy,5|,Di,6", "Name: Di; Age: 6"),
        ("Item,In,Out|Tea,1,2|Jam,3,4|,4,6", "In: 4; Out: 6"),
        ("Team,Name,Pay|Ops,Al,3|,Bo,4|Dev,Cy,5|,Di,6|,Total,18", "Total; Pay: 18"),
    ],
)
def test_a_blank_means_as_above_only_in_a_column_that_groups_the_rows(text, last):
    assert shown(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,Pay|Al,5||Office,Desks|Oslo,40", ["Name: Al; Pay: 5", "Office: Oslo; Desks: 40"]),
        ("Name,Pay|Al,5|Office,Desks|Oslo,40", ["Name: Al; Pay: 5", "Office: Oslo; Desks: 40"]),
        ("Name,Pay,,Office,Desks|Al,5,,Oslo,40", ["Name: Al; Pay: 5", "Office: Oslo; Desks: 40"]),
        (
            "Name,City|Al,Oslo||Birds|Wren,Brown|Heron,Grey",
            ["Name: Al; City: Oslo", "[Birds] Wren; Brown", "[Birds] Heron; Grey"],
        ),
        (
            "2022|Shop,Sales|Ayr,4||2023|Shop,Sales|Ayr,7",
            ["[2022] Shop: Ayr; Sales: 4", "[2023] Shop: Ayr; Sales: 7"],
        ),
        (
            "Name,City|Al,Oslo||Bo,Rome|Cy,Bern",
            ["Name: Al; City: Oslo", "Name: Bo; City: Rome", "Name: Cy; City: Bern"],
        ),
        ("Shop,In,,Out,Net|Ayr,4,,1,3", ["Shop: Ayr; In: 4; Out: 1; Net: 3"]),
    ],
)
def test_the_tables_of_a_sheet_are_told_apart_and_a_gap_within_one_changes_nothing(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "<tr><th colspan=2>Acme<tr><th>Mascot<td>Otter<tr><th colspan=2>Staff<tr><th>Boss<td>Al",
            ["[Acme] Mascot: Otter", "[Acme > Staff] Boss: Al"],
        ),
        (
            "<tr><th>Mascot<td><table><tr><td>Otter<td>Eel</table><tr><th>Boss<td>Al<br>Bo",
            ["Mascot: Otter; Eel / Boss: Al, Bo"],
        ),
        ("<tr><td><b>Bird<td><b>Plumage<tr><td>Wren<td>Brown", ["Bird: Wren; Plumage: Brown"]),
        (
            "<tr><td><b>Part<td><b>Stones<tr><td>Floor<td>400<tr><td>Body<td>9",
            ["Part: Floor; Stones: 400", "Part: Body; Stones: 9"],
        ),
        ("<tr><td><b>Mascot<td>Otter<tr><td><b>Boss<td>Al", ["Mascot: Otter / Boss: Al"]),
        ("<caption>2023</caption><tr><th>Shop<th>Sales<tr><th>Ayr<td>4", ["[2023] Shop: Ayr; Sales: 4"]),
        (
            "<tr><th colspan=2>May<tr><th>Bird<th>Eggs<tr><td>Wren<td>6"
            "<tr><th colspan=2>June<tr><td>Owl<td>2",
            ["May; Bird: Wren; Eggs: 6", "June; Bird: Owl; Eggs: 2"],
        ),
        (
            "<tr><th>Week<th colspan=2>Lab<tr><td><td>GC<td>UV<tr><td>One<td>Al<td>Bo",
            ["Week: One; Lab GC: Al; Lab UV: Bo"],
        ),
        ("<tr><th>Bird<th>Mon<th>Tue<tr><td>Wren<td colspan=2>Away", ["Bird: Wren; Mon / Tue: Away"]),
        ("<tr><th>Bird<th>Eggs<tr><td colspan=2>Small<tr><td>Wren<td>6", ["Small; Bird: Wren; Eggs: 6"]),
        (
            "<tr><th>Bird<th>Eggs<tr><td>Wren<td>6<tr><th>Fish<th>Fins<tr><td>Eel<td>2",
            ["Bird: Wren; Eggs: 6", "Fish: Eel; Fins: 2"],
        ),
        (
            "<tr><th>Bird<th hidden>Cost<th>Eggs<tr hidden><td>Owl<td>1<tr><td>Wren<td hidden>9<td>6",
            ["Bird: Wren; Eggs: 6"],
        ),
        (
            "<tr><th>Team<th>Who<tr><td rowspan=150>Ops<td>Al" + "<tr><td>Al" * 148 + "<tr><td>Bo",
            ["Team: Ops; Who: Al"] * 149 + ["Team: Ops; Who: Bo"],
        ),
    ],
)
def test_what_html_states_of_a_table_is_used(rows, expected):
    assert shown(f"<table>{rows}</table>", read_html) == expected


@pytest.mark.parametrize(
    ("before", "after", "section"),
    [
        ("<p>Trade grew. Sales in 2023 were:", "", "Sales in 2023 were"),
        ("<p><b>Sales in 2023</b>", "", "Sales in 2023"),
        ("<p>Trade grew.", "<p>Table 2: Sales in 2023", "Table 2: Sales in 2023"),
        ("<p>Trade grew.", "<p>Table 2 shows the costs.", None),
    ],
)
def test_a_row_is_under_the_words_that_introduce_its_table(before, after, section):
    markup = f"{before}</p><table><tr><th>Shop<th>Sales<tr><td>Ayr<td>4</table>{after}"
    assert [p.section for p in passages(markup.encode(), read_html) if p.row] == [section]


def test_a_row_stores_its_cells_and_its_table():
    first, second, other = passages(b"Name,Pay\nAl; Jr,5\nBo,6\n\nOffice,Desks\nOslo,40")
    assert first.row.cells == (("Name", "Al; Jr"), ("Pay", "5"))
    assert [(p.row.number, p.row.rows) for p in (first, second, other)] == [(0, 2), (1, 2), (0, 1)]
    assert first.row.table == second.row.table != other.row.table


def test_each_part_of_a_very_wide_row_names_it():
    parts = passages(f"Name,{','.join(f'Score {n}0' for n in range(600))}\nAl{',7' * 600}".encode())
    assert len(parts) > 1 and all(p.text.startswith("Name: Al; ") and p.row.number == 0 for p in parts)
    assert sum(len(p.row.cells) - 1 for p in parts) == 600


def test_a_row_has_only_its_own_links():
    rows = "".join(f'<tr><td>Person {n}<td><a href="p{n}.html">Details</a>' for n in range(3))
    found = passages(f"<table><tr><th>Name<th>Link{rows}</table>".encode(), read_html)
    assert [[link.target for link in p.links] for p in found] == [["p0"], ["p1"], ["p2"]]


COLUMNS = {
    "Name": st.sampled_from(["Zoë Prins", "Al Moe", "Renée Côté", "Bo Ek", "Di Holt"]),
    "City": st.sampled_from(["Oslo", "Köln", "Rome, Lazio", "Bern"]),
    "Role": st.sampled_from(["Cook", "Director", "Welder", "Driver"]),
    "Price": st.integers(1, 9000).map("£{}".format),
    "Start date": st.dates().map(str),
    "Count": st.integers(0, 3000).map(str),
}


@st.composite
def tables(draw):
    header = ["Name", *draw(st.lists(st.sampled_from(list(COLUMNS)[1:]), min_size=1, unique=True))]
    return header, draw(st.lists(st.tuples(*map(COLUMNS.get, header)), min_size=2, max_size=6))


def written(header, rows):
    return ["; ".join(map("{}: {}".format, header, row)) for row in rows]


@given(
    tables(),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([[], [["Staff list"]], [["Staff list", ""], [], []]]),
    st.integers(0, 7),
    st.booleans(),
)
def test_a_table_reads_alike_however_it_is_saved(table, delimiter, encoding, line_end, title, gap, indented):
    header, rows = table
    lines = [*title, header, *rows[:gap], [], *rows[gap:]]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter, lineterminator=line_end).writerows(
        [*[""] * indented, *line] if line else [] for line in lines
    )
    assert [p.text for p in passages(saved.getvalue().encode(encoding))] == written(header, rows)


@given(tables())
def test_a_table_without_its_header_gets_no_pairing(table):
    rows = [[Cell(text) for text in row] for row in table[1]]
    assert [block.text for block in read_sheet(rows)] == ["; ".join(row) for row in table[1]]


@given(tables())
def test_a_page_and_a_sheet_give_the_same_rows(table):
    header, rows = table
    markup = "<tr><th>" + "<th>".join(header)
    markup += "".join("<tr><td>" + "<td>".join(map(html.escape, row)) for row in rows)
    assert [p.text for p in passages(f"<table>{markup}".encode(), read_html)] == written(header, rows)


TEXTS = [
    "",
    "",
    "",
    "Name",
    "Price",
    "City:",
    "Al Moe",
    "Oslo",
    "2023",
    "2024",
    "5",
    "£7",
    "Total",
    "(kg)",
    "A note.",
]


@st.composite
def grids(draw):
    """Any grid at all, with ragged lines and cells merged to the right and downwards."""
    grid = []
    for _ in range(draw(st.integers(0, 7))):
        line = []
        for column in range(draw(st.integers(0, 5))):
            neighbours = [*line[-1:], *(grid[-1][column : column + 1] if grid else [])]
            style = draw(st.sampled_from([{}, {}, {}, {"header": True}, {"emphasised": True}]))
            fresh = Cell(draw(st.sampled_from(TEXTS)), **style)
            line.append(draw(st.sampled_from([fresh] * 5 + neighbours)))
        grid.append(line)
    return grid


@given(grids(), st.sampled_from([read_sheet, read_table]))
def test_no_grid_loses_a_figure_or_gains_a_word(grid, read):
    blocks = list(read(grid))
    said = {w for b in blocks for w in words(f"{b.table.caption if isinstance(b, Row) else ''} {b.text}")}
    held = {word for line in grid for cell in line for word in words(cell.text)}
    assert said <= held and said >= held & {"5", "7"}


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("Flag,Test,Result|HIGH,Iron,9|,Urea,4|LOW,Zinc,1|,Lead,5", "Test: Urea; Result: 4"),
        ("Title,Surname,Room|Dr,Li,1|,Katz,2|Prof,Dunn,3|,Egan,4", "Surname: Katz; Room: 2"),
        ("Deprecated,Option,Size|yes,fast,1|,safe,2|,dry,3", "Option: safe; Size: 2"),
        ("Qty,Item,Price|2,Hinges,4|,Delivery,9|5,Screws,1", "Item: Delivery; Price: 9"),
    ],
)
def test_a_remark_or_a_number_is_not_carried_down_to_rows_that_lack_it(text, second):
    assert second in shown(text)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Country,2021,2022|Peru,1810,1950|Chile,2200,2310", "Country: Peru; 2021: 1810; 2022: 1950"),
        ("Year,2023,2024|Members,90,15", "Members; 2023: 90; 2024: 15"),
        ("Day,Shift,Nurse|Monday,Early,Ames|Tuesday,Late,Boyd", "Day: Monday; Shift: Early; Nurse: Ames"),
        ("Kiln,Cone,Glaze|Red,6,Celadon|Blue,10,Tenmoku", "Kiln: Red; Cone: 6; Glaze: Celadon"),
        ("Test,Result|,mmol/L|Sodium,140|Urea,5.1", "Test: Sodium; Result mmol/L: 140"),
        ("Sponsor,Ida Moe|Go-live,3 June|Kitty,900", "Sponsor: Ida Moe / Go-live: 3 June / Kitty: 900"),
        ("Item,Hours,Amount|Design,4,320|Build,9,800|,Subtotal,1120|,VAT,224", "VAT; Amount: 224"),
        (
            "Team,Player,Goals|Ayr,Ames,3|,Boyd,2|,Total,5|Ely,Cole,1|,Dunn,6|,Total,7",
            "Team: Ely; Total; Goals: 7",
        ),
        (
            "Order,Customer,Item,Qty|1001,Acme,Nails,5|,,Screws,8|1002,Bolton,Glue,2|,,Tape,1",
            "Order: 1002; Customer: Bolton; Item: Tape; Qty: 1",
        ),
        (
            "Item,Cost|Current:|Cash,5|Total current,5|Fixed:|Plant,3|Total assets,8",
            "Item: Total assets; Cost: 8",
        ),
    ],
)
def test_a_value_is_paired_only_with_what_it_belongs_to(text, row):
    assert row in shown(text)


@pytest.mark.parametrize(
    ("rows", "row"),
    [
        ("<th>Day<th>Open<tr><td>Mon<td>9-5", "Day: Mon; Open: 9-5"),
        (
            "<td rowspan=3><b>Site</b><td colspan=4><b>2023</b>"
            "<tr><td colspan=2><b>H1</b><td colspan=2><b>H2</b>"
            "<tr><td><b>In</b><td><b>Out</b><td><b>In</b><td><b>Out</b><tr><td>Dock<td>1<td>2<td>3<td>4",
            "Site: Dock; 2023 H1 In: 1; 2023 H1 Out: 2; 2023 H2 In: 3; 2023 H2 Out: 4",
        ),
        (
            "<th colspan=2>Orn<tr><th colspan=2>Size<tr><th>Area<td>12<tr><th>Depth<td>41"
            "<tr><th colspan=2>Access<tr><th>Road<td>E6",
            "[Orn > Access] Road: E6",
        ),
    ],
)
def test_styled_headers_reach_only_the_cells_that_they_stand_over(rows, row):
    assert row in shown(f"<table><tr>{rows}</table>", read_html)
