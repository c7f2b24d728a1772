import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link
from hoptrail.index.formats.asciidoc import read_asciidoc
from hoptrail.index.formats.file import File


def document(text, encoding="utf-8"):
    (only,) = read_asciidoc(
        text.encode(encoding), File("guide.adoc", "/guide.adoc", "guide.adoc", named=True)
    )
    return only


def text_of(source):
    return " ".join(" ".join(passage.text.split()) for passage in document(source).passages())


@pytest.mark.parametrize(
    "header", ["Ann Reid\nv1.2, 3 March 2024: Final", ":author: Ann Reid\n:revdate: 3 March 2024"]
)
def test_the_header_gives_the_title_author_and_date(header):
    found = document(f"// draft\n= Pay\n{header}\n:toc:\n\n== Staff\n\n=== Oslo\n\nAsk {{author}}.")
    first, *_, last = found.passages()
    assert (found.title, found.date) == ("Pay", "3 March 2024")
    assert "Author: Ann Reid" in first.text
    assert (last.section, last.text) == ("Staff > Oslo", "Ask Ann Reid.")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("*Bold*, _it_, `a_b_c`, #marked# and **un**done.", "Bold, it, a_b_c, marked and undone."),
        (
            "Keep snake_case_name, 2 * 3 * 4, C++ and List<T>.",
            "Keep snake_case_name, 2 * 3 * 4, C++ and List<T>.",
        ),
        ("Use `+{x}+`, \\*stars* and pass:[a_b_].", "Use {x}, *stars* and a_b_."),
        ("Notice is [.line-through]#30# [.big]#60# days.", "Notice is 60 days."),
        ("Pay [line-through]*5*[.line-through]##0## 7.\n\n[.line-through]\nOld rule.", "Pay 7."),
        ("It holds 10^6^ litres of H~2~O.", "It holds 10^6 litres of H2O."),
        ("In 1998.footnote:a[In _Oslo_.] Again.footnote:a[]", "In 1998. [1] Again. [1] [1] In Oslo."),
        (
            ":co: Acme \\\n  Ltd\n\n{co} pays {nobody}.\n\n:co: Bolt\n\n{co} too.",
            "Acme Ltd pays {nobody}. Bolt too.",
        ),
        (
            "See https://a.test/x_y_[the site^] or https://a.test/_b_/c.",
            "See the site or https://a.test/_b_/c.",
        ),
        (
            "One\n// secret\ntwo.\n\n////\nifdef::x[]\nsecret\n////\n\n[comment]\nsecret\n\nThree.",
            "One two. Three.",
        ),
        (":a:\n\nifdef::a[]\nYes\nifdef::b[]\nsecret\nendif::[]\nendif::[]\nifndef::a[secret]", "Yes"),
        (":n: 10\n\nifeval::[{n} > 9]\nYes\nendif::[]\nifeval::[{n} < 9]\nsecret\nendif::[]", "Yes"),
        (
            ". Wash\n.. Soak\n.. Rub\n. Dry\n+\nSlowly.\n. Fold",
            "1) Wash a) Soak b) Rub 2) Dry Slowly. 3) Fold",
        ),
        ("[start=4]\n. Wash\n\n. Dry", "4) Wash 5) Dry"),
        ("* [x] Audit\n* [ ] Tax", "Audit: yes Tax: no"),
        ("CPU:: The brain\nRAM::\n  The memory", "CPU: The brain RAM: The memory"),
        ("NOTE: Pay is monthly.\n\n[WARNING]\n====\nHot.\n====", "Note: Pay is monthly. Warning: Hot."),
        (".Paying\n[source,python]\n----\n// f(*a*) {x}\n----", "Paying // f(*a*) {x}"),
        ("[quote, Ann Reid]\n____\nI approve.\n____", "I approve. — Ann Reid"),
        ("Press kbd:[Ctrl+C] in menu:File[Open].", "Press Ctrl+C in File > Open."),
    ],
)
def test_markup_gives_the_text_that_a_reader_sees(source, shown):
    assert text_of(source) == shown


@pytest.mark.parametrize(
    "table",
    [
        "|===\n|City |Pay\n\n|Oslo |5\n|Rome |5\n|===",
        '[cols="2,1", options="header"]\n|===\n|City\n|Pay\n\n|Oslo\n|5\n\n|Rome\n|5\n|===',
        "[%header,cols=2*]\n|===\n|City ^|Pay\na|Oslo .2+|5\n|Rome\n|===",
        '[%header,format=csv]\n|===\nCity,Pay\n"Oslo",5\nRome, 5\n|===',
        ",===\nCity,Pay\n\nOslo,5\nRome,5\n,===",
    ],
)
def test_each_row_of_a_table_has_its_headers(table):
    assert text_of(table) == "City: Oslo; Pay: 5 City: Rome; Pay: 5"


def test_a_tables_title_stays_with_its_rows():
    passages = document(".Winter rates\n|===\n|City |Pay\n\n|Oslo |5\n|Rome |6\n|===").passages()
    (row,) = (passage for passage in passages if "Rome" in passage.text)
    assert "Winter rates" in f"{row.section} {row.text}"


def test_references_show_a_sections_title_and_link_to_other_files():
    source = (
        "See <<leave>>, xref:hr:rates.adoc#top[the rates] and <<perks.adoc#,perks>>.\n\n[#leave]\n== Time off"
    )
    first = next(document(source).passages())
    assert first.text == "See Time off, the rates and perks."
    assert first.links == (Link("rates", "the rates"), Link("perks", "perks"))


def test_an_include_is_reported_and_never_read(tmp_path):
    (tmp_path / "secret.adoc").write_text("The salary.")
    source = f"Seen.\n\ninclude::{tmp_path}/secret.adoc[]\nifdef::no[]\ninclude::other.adoc[]\nendif::[]"
    assert (text_of(source), document(source).left_out) == ("Seen.", (("included file", 1),))


@pytest.mark.parametrize(
    "source",
    [
        ":a: ha\n" + ":a: {a}{a}{a}\n" * 40,
        "|===\n999999999*|a\n|===",
        "|===\n99999.99999+|a\n|===",
        "[cols=999999999]\n|===\n|a\n|===",
        "".join(f"{'=' * n}\n" for n in range(4, 100)),
    ],
)
def test_a_file_that_would_blow_up_is_refused(source):
    with pytest.raises(InputError):
        document(source)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *(
                    "\n",
                    "\n",
                    "\n\n",
                    " ",
                    "a",
                    "1",
                    "= ",
                    "* ",
                    ". ",
                    "+",
                    "|===",
                    ",===",
                    "|",
                    "2+",
                    "----",
                    "====",
                ),
                *(
                    "[",
                    "]",
                    "a::",
                    "footnote:",
                    "link:",
                    "<<",
                    ">>",
                    "#",
                    "_",
                    "`",
                    ":a:",
                    "{a}",
                    "\\",
                    '"',
                    ".",
                ),
            ]
        ),
        max_size=30,
    )
)
def test_any_mixture_of_marks_is_read_and_loses_nothing_above_it(pieces):
    assert text_of("Seen.\n\n" + "".join(pieces)).startswith("Seen.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_is_saved_changes_nothing(encoding):
    source = "= Café\n\nNOTE: Zoë pays 5 €.\n\n|===\n|A |B\n\n|x |1\n|===\n"
    assert document(source.replace("\n", "\r\n"), encoding) == document(source)
