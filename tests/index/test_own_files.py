import io
import json
import zipfile
from pathlib import Path

import pytest

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link

HANDBOOK = Path(__file__).parents[2] / "benchmarks" / "handbook" / "files"
ROWS = ["Name: Zoë Prins; Pay: 1,5", "Name: Bo; Pay: 2"]


@pytest.mark.parametrize(
    ("name", "words", "title", "section", "page"),
    [
        ("doc1.docx", "27 days", "Tarnwick Instruments Employee Handbook", "Leave > Annual leave", None),
        (
            "doc1.docx",
            "Destination: Europe; Hotel limit per night: £160",
            "Tarnwick Instruments Employee Handbook",
            "Expenses",
            None,
        ),
        ("scan_0042.pdf", "built in 1847. The building opens", "Sites and Safety Guide", "Millrace House", 1),
        (
            "scan_0042.pdf",
            "Room: Curlew Room; Site: Saltpan Works; Floor: 1; Seats: 14",
            "Sites and Safety Guide",
            "Meeting rooms",
            2,
        ),
        ("final_v3.pptx", "Launched in 2021", "Products and projects", "Cloudburst", 4),
        (
            "final_v3.pptx",
            "Product: Aquilon; List price: £1,450",
            "Products and projects",
            "Prices and warranties",
            7,
        ),
        (
            "Book1.xlsx",
            "Extension: 5144; Start date: 3 August 2020",
            "Book1",
            "Staff > Staff directory",
            None,
        ),
        ("Book1.xlsx", "Maximum salary: £71,000", "Book1", "Pay bands", None),
        ("export.csv", "City: Grenoble; Contact: Élodie Marchetti", "export", None, None),
        ("data.json", "vendor: Sumwell Systems; hosted in: Frankfurt", "data", "systems", None),
        ("page7.html", "kept for 90 days", "IT help", "Backups", None),
    ],
)
def test_a_citation_leads_back_to_the_place(read, name, words, title, section, page):
    (found,) = [passage for passage in read(HANDBOOK / name) if words in passage.text]
    assert (found.title, found.section, found.page, found.source) == (
        title,
        section,
        page,
        str(HANDBOOK / name),
    )


@pytest.mark.parametrize(
    "data",
    [
        'Name,Pay\nZoë Prins,"1,5"\nBo,2\n'.encode(),
        "sep=;\r\nName;Pay\r\nZoë Prins;1,5\r\n;\r\nBo;2\r\n".encode("cp1252"),
        "Name\tPay\nZoë Prins\t1,5\nName\tPay\nBo\t2".encode("utf-16"),
        'Pay list,,\n\n Name , Pay,\n"Zoë\nPrins", "1,5",\nBo,2,\n'.encode("utf-8-sig"),
    ],
)
def test_a_table_reads_alike_however_saved(tmp_path, read, data):
    (tmp_path / "t.csv").write_bytes(data)
    assert [(p.text, p.topic) for p in read(tmp_path / "t.csv")][-2:] == [
        (ROWS[0], "Zoë Prins"),
        (ROWS[1], "Bo"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "p.html",
            "<nav><script>x</script>Menu</nav><p>A<b>b</b><br>c<div>D &amp; e</div>",
            ["Ab c\n\nD & e"],
        ),
        ("p.html", "<table><tr><th>Age<td>5<tr><th>Town<td>Oslo</table>", ["Age: 5\n\nTown: Oslo"]),
        (
            "p.html",
            "<table><tr><th>Team<th>Who<tr><td rowspan=2>Ops<td>Al<tr><td>Bo</table>",
            ["Team: Ops; Who: Al", "Team: Ops; Who: Bo"],
        ),
        (
            "d.json",
            json.dumps([{"title": "A", "text": "One."}, {"text": "Two."}], indent=1),
            ["One.", "Two."],
        ),
        ("d.json", '{"text": "One."}\n{"text": "Two."}\n', ["One.", "Two."]),
        (
            "d.json",
            '{"teamName": "Ops", "rate": 1.50, "tags": ["a", "b"], "x": null}',
            ["team Name: Ops; rate: 1.50; tags: a, b"],
        ),
        ("d.json", '{"text": "Hi", "faq": [{"q": "Leave?", "a": 25}]}', ["text: Hi", "q: Leave?; a: 25"]),
        (
            "t.csv",
            "Region,2023,,2024,\n,In,Out,In,Out\nNorth,1,2,3,4",
            ["Region: North; 2023 In: 1; 2023 Out: 2; 2024 In: 3; 2024 Out: 4"],
        ),
        ("t.csv", "Desk,100\nChair,50", ["Desk: 100\n\nChair: 50"]),
        ("t.tsv", 'Who\tNote\nAl\t"Big\nBo\tx', ['Who: Al; Note: "Big', "Who: Bo; Note: x"]),
        ("p.html", "<p>A key. 到茎蓖楞</p>" + "<font>" * 999, ["A key. 到茎蓖楞"]),
        ("n.md", "Run ssh <username>@host.", ["Run ssh <username>@host."]),
        ("n.md", "Use `a[[1]]`.", ["Use a[[1]]."]),
        ("n.md", "Set `a = [[1, 2]]`.", ["Set a = [[1, 2]]."]),
        ("n.md", "See [[Big Iron|the cluster]] or `[[ -f x ]]`.", ["See the cluster or [[ -f x ]]."]),
        (
            "t.csv",
            'Who,Job\t\nAl,"poet, judge"\t\nBo,cook\t\n',
            ["Who: Al; Job: poet, judge", "Who: Bo; Job: cook"],
        ),
        ("n.md", "---\t\ntitle: Otter\n---\nBody.", ["Body."]),
        ("n.md", "Check out <branch>,<br>then go.", ["Check out <branch>, then go."]),
        (
            "t.tsv",
            "Who\tCity\tNote\nAl\tParis, France\t\nBo\tLyon, France\tchair\nCy\tRome, Italy\t\n",
            [
                "Who: Al; City: Paris, France",
                "Who: Bo; City: Lyon, France; Note: chair",
                "Who: Cy; City: Rome, Italy",
            ],
        ),
        (
            "t.csv",
            "Who,Job\nAl,poet\u2028and judge\nBo,cook",
            ["Who: Al; Job: poet and judge", "Who: Bo; Job: cook"],
        ),
        ("d.json", '{"job": "poet\u2028and judge"}', ["job: poet and judge"]),
        ("d.json", '[{"title": "A", "text": "Cut off \\ud83d"}]', ["Cut off ?"]),
        ("d.json", '{"a \\ud83d": "b"}', ["a ?: b"]),
    ],
)
def test_nothing_is_lost_or_garbled(tmp_path, read, name, text, expected):
    (tmp_path / name).write_text(text)
    assert [passage.text for passage in read(tmp_path / name)] == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n.md", "On [[ops/Big Iron#Top|it]]."),
        ("n.txt", "On [[Big Iron|it]]."),
        ("n.html", 'On <a href="Big%20Iron.pdf?v=1">it</a>.'),
    ],
)
def test_a_link_is_a_hop(tmp_path, read, name, text):
    (tmp_path / name).write_text(text)
    assert [(p.text, p.links) for p in read(tmp_path)] == [("On it.", (Link("Big Iron", "it"),))]


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [("iso-8859-2", "iso-8859-2", "Łódź"), ("ISO-8859-1", "cp1252", "Pat O’Brien was here")],
)
def test_a_page_is_read_in_its_declared_encoding_as_a_browser_would(tmp_path, read, declared, saved, text):
    (tmp_path / "p.html").write_bytes(f'<meta charset="{declared}"><p>{text}'.encode(saved))
    assert read(tmp_path)[0].text == text


@pytest.mark.parametrize("heading", ['Setup<a href="#s">¶</a>', '<img src="logo.png">'])
def test_a_heading_loses_its_link_to_itself_and_nothing_else(tmp_path, read, heading):
    (tmp_path / "p.html").write_text(f"<title>Setup</title><h1>{heading}</h1><h2>Using C#</h2><p>Do.")
    assert [(passage.title, passage.section) for passage in read(tmp_path)] == [("Setup", "Using C#")]


def bomb():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("word/document.xml", bytes(257 * 2**20))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("f.pdf", lambda: b"%PDF-1.4 cut", "damaged"),
        ("f.docx", bomb, "unpacks to more than 256 MiB"),
        ("f.xlsx", lambda: b"\xd0\xcf\x11\xe0", "password"),
        ("f.pptx", lambda: b"PK cut", "damaged"),
        ("f.csv", lambda: b'a,b\n"open,1,2\nc,2\n', "check its quotes"),
        ("f.xml", lambda: b"<catalog><book>Emma</book></catalog>", "not a MediaWiki dump"),
        ("f.json", lambda: b'{\n"a": }', "line 2"),
        ("f.html", lambda: bytes(2**24 + 1), "larger than 16 MiB"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, read, name, make, cause):
    (tmp_path / name).write_bytes(make())
    with pytest.raises(InputError, match=rf"{name}[:,] .*{cause}"):
        read(tmp_path / name)
