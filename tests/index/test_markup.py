import pytest

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link
from hoptrail.index.sources import read_documents


@pytest.fixture
def lines(tmp_path, read):
    def of(name, text):
        (tmp_path / name).write_text(text)
        return [line for passage in read(tmp_path / name) for line in passage.text.split("\n\n")]

    return of


@pytest.mark.parametrize(
    "unseen",
    [
        "<del>30</del>",
        "<s>30</s>",
        '<span style="TEXT-DECORATION: underline line-through">30</span>',
        '<span style="display : none !important">30</span>',
        '<span style="visibility:hidden">30</span>',
        '<span id="old" hidden>30</span>',
        '<span class="d-none">30</span>',
        '<style>.c1, .c2 {text-decoration: line-through}</style><span class="c2">30</span>',
        "<style>p > #old {display: none} a:nonsense {display: none}</style><span id=old>30</span>",
        '<input type="hidden" value="30">',
        "<!-- 30 -->",
    ],
)
def test_what_a_browser_hides_or_strikes_out_is_left_out(lines, unseen):
    assert lines("p.html", f"<p>Notice is {unseen}60 days.") == ["Notice is 60 days."]


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media print {p {display: none}}</style><p>Shown",
        "<style>.tab.on {display: block} .tab {display: none}</style><p class='tab on'>Shown<p class=tab>Not",
        "<style>p {display: none}</style><p style='display: block'>Shown",
        "<p class='hidden md:block'>Shown",
        "<div role=tabpanel hidden>Shown</div>",
        "<button aria-controls=more></button><div id=more hidden>Shown</div>",
        "<div>" * 3000 + "Shown",
    ],
)
def test_what_a_reader_can_see_or_open_is_kept(lines, markup):
    assert lines("p.html", markup) == ["Shown"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>6</sup> l and 3×10<sup>-4</sup> g", "10^6 l and 3×10^-4 g"),
        ("10⁶ l since 1998²", "10^6 l since 1998 [2]"),
        ("£250<sup>1</sup> a year", "£250 [1] a year"),
        ("Room 10<sup><a href='#n'>2</a></sup>", "Room 10 [2]"),
        ("Room 10<a href='#n'><sup>2</sup></a>", "Room 10 [2]"),
        ("1998<span style='vertical-align: super'>2</span>", "1998 [2]"),
        ("<span>10</span><span style='vertical-align: super'>6</span>", "10^6"),
        ("40 m<sup>2</sup> of H<sub>2</sub>O on the 1<sup>st</sup>", "40 m² of H2O on the 1st"),
        ("<math><msup><mn>2</mn><mn>8</mn></msup></math>", "2^8"),
        ("<span>Al Moe</span><span>Cook</span><span>42</span><span>7</span>", "Al Moe; Cook; 42; 7"),
        ("<span>Fee:</span><span>£5</span>", "Fee: £5"),
        ("<span>T</span><span>he year</span> <b>20</b><i>24</i>", "The year 2024"),
        ("<span lang=en>20</span><span lang=en>24</span>", "2024"),
        ("<code><span>v</span><span>2</span></code>", "v2"),
        (
            "<label><input type=checkbox checked>Tea</label> <input type=radio>Jam",
            "Tea: yes, Jam: no",
        ),
        ("☐ Tea ☒ Jam", "Tea: no, Jam: yes"),
        ("Tea ☐ Jam: ☒", "Tea: no, Jam: yes"),
        ("Smoker? ☐ Yes ☒ No", "Smoker? No"),
        ("Smoker: ☐ Yes ☐ No", "Smoker: not answered"),
        ("<table><tr><th>Task<th>Done<tr><td>Audit<td>☐</table>", "Task: Audit; Done: no"),
        ("Name <input value=Al> Size <select><option>S<option selected>M</select>", "Name Al Size M"),
        ("<dl><dt>Fee<dd><p>£5</dl>", "Fee: £5"),
    ],
)
def test_text_reads_as_it_is_shown(lines, markup, text):
    assert lines("p.html", f"<div>{markup}</div>") == [text]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "p.html",
            "<ol start=3><li>Go<ol type=i><li>Up<li>On</ol><li hidden>X<li><p>Stop<li value=9>End</ol>",
            ["3) Go", "i) Up", "ii) On", "4) Stop", "9) End"],
        ),
        ("p.html", "<ol reversed type=A><li>Go<li>Stop</ol>", ["B) Go", "A) Stop"]),
        ("p.html", "<p>Floor: 42<br>7 desks<br>and a sofa", ["Floor: 42", "7 desks and a sofa"]),
        ("n.md", "1. Go\n1. Stop", ["1) Go", "2) Stop"]),
        ("n.txt", "1. Go\n2. Stop\n[x] Paid", ["1) Go", "2) Stop", "Paid: yes"]),
        ("n.txt", "Al Moe\t42\t7\nbo@x.org\t5\t1", ["Al Moe; 42; 7", "bo@x.org; 5; 1"]),
        (
            "n.md",
            "It is ~~Al~~ <del>Cy</del> Bo.\n\n- [x] Tea\n- [ ] Jam",
            ["It is Bo.", "Tea: yes", "Jam: no"],
        ),
        ("n.md", "In 1998[^a].\n\n[^a]: Or later", ["In 1998 [a].", "[a] Or later"]),
        (
            "n.md",
            "Start with <s> and go on.\n\n<title>\n\nEnd",
            ["Start with <s> and go on.", "<title>", "End"],
        ),
        ("n.md", "<div hidden>\n\nSecret\n\n</div>\n\nOpen", ["Open"]),
        ("n.md", "| Founder | Al Moe |\n|-|-|\n| Auditor | Bo Ek |", ["Founder: Al Moe", "Auditor: Bo Ek"]),
        ("n.md", '!!! note "Mind"\n    The **gap**.', ["Mind", "The gap."]),
        (
            "n.mdx",
            "import {Tabs,\n Tab} from 'ui'\n\n{/* Draft */}\n"
            '<Tabs on={() => a > b}>\n  <Tab title="Mac">\n'
            "      Use **brew** for `<App />`.\n  </Tab>\n</Tabs>\n\n```js\nimport a from '<B>'\n```",
            ["Mac:", "Use brew for <App />.", "import a from '<B>'"],
        ),
    ],
)
def test_lists_notes_and_marks_survive(lines, name, text, expected):
    assert lines(name, text) == expected


def test_what_follows_a_very_deep_list_is_read(lines):
    text = " ".join(lines("n.md", "".join(f"{'  ' * n}- item{n}\n" for n in range(300)) + "\nThe end."))
    assert all(f"item{n} " in text for n in range(300)) and text.endswith("The end.")


def test_what_is_left_out_is_counted(tmp_path):
    (tmp_path / "p.html").write_text("<p>A <s>b</s> <s>c</s><img src=x><p hidden>d<p hidden>")
    (document,) = read_documents([tmp_path])
    assert dict(document.left_out) == {"struck-out phrase": 2, "picture": 1, "hidden element": 1}


def test_each_line_of_a_long_list_of_links_has_its_own(tmp_path, read):
    (tmp_path / "p.html").write_text(
        "".join(f'Page {n} <a href="p{n}.html">Open</a><br>' for n in range(400))
    )
    passages = read(tmp_path)
    assert [link for p in passages for link in p.links] == [Link(f"p{n}", "Open") for n in range(400)]
    assert all(f"Page {link.target[1:]} " in p.text for p in passages for link in p.links)


def test_merged_cells_past_the_limit_are_refused(lines):
    with pytest.raises(InputError, match="merged cells cover more than"):
        lines("p.html", "<table><tr><th colspan=1000 rowspan=0>A<th>B" + "<tr><td>1" * 6000)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("p.html", "<div><span>Colour</span><span>red</span></div>", ["Colour red"]),
        ("p.html", "<p><span class=a>The rep</span><span class=b>ort</span></p>", ["The report"]),
        ("p.html", "<dl><dt>Port<dd>53<dd>853</dl>", ["Port: 53", "Port: 853"]),
        ("p.md", "**Price:** 4\n**Allergens:** celery", ["Price: 4", "Allergens: celery"]),
        ("p.mdx", ":::warning Limit\nOnly 5 keys.\n:::", ["Warning, Limit:", "Only 5 keys."]),
        ("p.md", "```\n:::tip\n```", [":::tip"]),
    ],
)
def test_pieces_that_a_reader_sees_apart_are_kept_apart(lines, name, text, expected):
    assert lines(name, text) == expected


@pytest.mark.parametrize(
    "text", ["Item\tQty\nHex nut\t40\nValve\t2", "Item     Qty\n-------  ---\nHex nut   40\nValve      2"]
)
def test_columns_in_plain_text_are_a_table(lines, text):
    assert lines("p.txt", text) == ["Item: Hex nut; Qty: 40", "Item: Valve; Qty: 2"]


def test_stray_double_spaces_make_no_table(lines):
    assert lines("p.txt", "We  met and\nagreed  on\nthe  new plan.") == ["We met and agreed on the new plan."]
