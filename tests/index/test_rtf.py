import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.core.errors import InputError
from hoptrail.index.formats.file import File
from hoptrail.index.formats.rtf import read_rtf
from hoptrail.index.formats.rtf.groups import parse

FILE = File("rules.rtf", "/rules.rtf", "rules.rtf", True)
START = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset128 Mincho;}"
    r"{\f3\fcharset2{\*\panose 0505}Symbol;}}{\colortbl;\red200\green200\blue200;}"
    r"{\stylesheet{Normal;}{\s1 heading 1;}{\s2\sbasedon1 Chapter;}{\s3 Title;}{\s4 toc 1;}}"
    r"{\info{\author Ann}}{\*\generator Writer;}"
)


def document(body):
    return read_rtf(f"{START}{body}}}".encode(), FILE)[0]


def texts(body):
    return [text for passage in document(body).passages() for text in passage.text.split("\n\n")]


def row(definition, *cells):
    return rf"\trowd{definition}\pard\intbl " + "".join(rf"{cell}\cell " for cell in cells) + r"\row "


def test_hidden_struck_and_deleted_text_is_left_out():
    body = r"Notice is {\strike 30}{\deleted 45}\striked1 50\striked0 60 days.\v  Or 10.\plain\par"
    assert texts(body) == ["Notice is 60 days."]
    assert dict(document(body).left_out).keys() == {"hidden phrase", "struck-out phrase"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"Zo\'eb\rquote s \{x\}", "Zoë’s {x}"),
        (r"{\f1 \'cc\'e8\'f0}", "Мир"),
        ("{\\f2 \\'93\\'fa\\'96\r\n\\{}", "日本"),
        (r"\u321?\'f3d\u378\'3f", "Łódź"),
        (r"{\uc2\u26085\'93\'fa}{\uc0\u26412 }a", "日本a"),
        (r"Go \u-10179?\u-8704?", "Go 😀"),
        (r"5 {\f3 m}g", "5 μg"),
        (r"A{\pict\bin3 }}}}B", "AB"),
        (r"{\upr{?}{\*\ud{\u321?}}}a", "Ła"),
    ],
)
def test_text_is_read_in_its_font_s_code_page_or_in_unicode(body, expected):
    assert texts(body) == [expected]


@settings(derandomize=True, max_examples=50)
@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_any_text_survives_unicode_escapes(text):
    data = text.encode("utf-16-be")
    escapes = "".join(
        rf"\u{int.from_bytes(data[at : at + 2], signed=True)}?" for at in range(0, len(data), 2)
    )
    assert "".join(parse(rf"{{\rtf1 {escapes}}}".encode()).items[1:]) == text


def test_headings_come_from_styles_and_outline_levels():
    body = (
        r"\pard\s3 Lease\par\pard\s4 Rent\tab 2\par\pard\s2 Rent\par"
        r"\pard\outlinelevel1 Dates\par\pard Monthly.\par"
    )
    assert [(p.title, p.section, p.text) for p in document(body).passages()] == [
        ("Lease", "Rent > Dates", "Monthly.")
    ]


def test_list_items_keep_their_numbers_and_lose_their_bullets():
    body = r"{\listtext 2.\tab}Mix\par{\listtext\f3 \'b7\tab}Stir\par{\pntext (a)\tab}Bake\par"
    body += r"\bullet\tab Eat\par"
    assert texts(body) == ["2) Mix", "Stir", "(a) Bake", "Eat"]


def test_raised_text_and_note_marks_stay_apart_from_numbers():
    body = r"10{\super 6} litres in 1998{\super\chftn}{\footnote\pard{\super\chftn} Or 1999.}.\par Next."
    assert texts(body) == ["10^6 litres in 1998 [1].", "[1] Or 1999.", "Next."]


def test_fields_give_their_results_and_forms_their_values():
    def form(words):
        return rf"{{\field{{\*\fldinst{{FORM}}{{\*\formfield{{{words}}}}}}}{{\fldrslt}}}}"

    lines = [
        form(r"\fftype1\ffres25\ffdefres1") + "Tea",
        form(r"\fftype1\ffres0\ffdefres1") + "Milk",
        form(r"\fftype2\ffres1{\*\ffl Oslo}{\*\ffl Bergen}"),
        r"Total {\field{\*\fldinst =SUM(ABOVE)}{\fldrslt 42}}",
    ]
    assert texts(r"\par ".join(lines)) == ["Tea: yes", "Milk: no", "Bergen", "Total 42"]


def test_an_equation_is_read_without_its_picture():
    total = (
        r"{\mnary{\mnaryPr{\mchr \u8721?}}{\msub{\mr i}}{\msup}{\me{\mf{\mnum{\mr 1}}{\mden{\i{\mr i+1}}}}}}"
    )
    assert texts(rf"So {{\mmath{{\*\moMath{total}}}{{\mmathPict{{\pict 00ff}}}}}}") == ["So ∑_i 1/(i+1)"]


def test_a_text_box_and_a_page_header_are_read_once():
    box = (
        r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed.\par}}{\shprslt{\*\do{\dptxbxtext Boxed.\par}}}}"
    )
    margins = r"{\header Acme\par}{\headerf Unused\par}{\footer Page \chpgn\par}"
    assert texts(rf"{margins}Body.{box}\par") == ["Acme", "Body.", "Boxed."]


def test_merged_cells_keep_their_columns():
    body = (
        row(r"\trhdr\clvmgf\cellx1000\cellx3000", "Site", "Sales")
        + row(r"\trhdr\clvmrg\cellx1000\cellx2000\cellx3000", "", "Spring", "Autumn")
        + row(r"\clvmgf\cellx1010\cellx2005\cellx3000", "Oslo", "4", "5")
        + row(r"\clvmrg\cellx1000\cellx2000\cellx3000", "", "6", "7")
    )
    assert texts(body + r"\pard After.") == [
        "Site: Oslo; Sales Spring: 4; Sales Autumn: 5",
        "Site: Oslo; Sales Spring: 6; Sales Autumn: 7",
        "After.",
    ]


def test_a_table_inside_a_box_gives_rows():
    def nested(words, left, right):
        layout = rf"{{\*\nesttableprops\trowd{words}\cellx500{words}\cellx900\nestrow}}{{\nonesttables\par}}"
        return rf"\pard\intbl\itap2 {left}\nestcell {right}\nestcell{layout}"

    inner = nested(r"\clcbpat1", "Item", "Fee") + nested("", "Desk", "4") + nested("", "Lamp", "5")
    body = row(r"\cellx1000", rf"Prices follow.\par{inner}\pard\intbl ")
    assert texts(body) == ["Prices follow.", "Item: Desk; Fee: 4", "Item: Lamp; Fee: 5"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Plain text", "not RTF"),
        (rb"{\rtf1 Cut {\b sho", "cut short"),
        (rb"{\rtf1" + b"{" * 1000, "nested more than 100 deep"),
        (rb"{\rtf1\ansicpg77 a}", "code page, 77"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_rtf(data, FILE)
