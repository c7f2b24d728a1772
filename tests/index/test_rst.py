import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link
from hoptrail.index.formats.file import File
from hoptrail.index.formats.rst import parsing, read_rst
from hoptrail.index.sources import read_documents


@pytest.fixture
def document(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "guide.rst").write_bytes(text.encode(encoding))
        (only,) = read_documents([tmp_path / "guide.rst"])
        return only

    return saved


def text_of(document):
    return " ".join(" ".join(passage.text.split()) for passage in document.passages())


def test_a_real_readme_keeps_its_title_sections_and_code(read, public_data):
    passages = read(public_data("samples/real-files/README.rst"))
    assert {passage.title for passage in passages} == {"Example Docs"}
    assert "example-10k.html - A 10-K SEC filing in HTML format" in passages[0].text
    assert any(passage.section == "XBRL 10-K" and "curl -O" in passage.text for passage in passages)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Call :func:`~pay.run` or :py:meth:`!Pay.stop`.", "Call run or Pay.stop."),
        ("See :ref:`the rules <rules>`, :term:`leave` and :pep:`8`.", "See the rules, leave and PEP 8."),
        ("Use :code:`List<int>` in :menuselection:`&File --> Open`.", "Use List<int> in File > Open."),
        ("It holds 10\\ :sup:`6` litres of H\\ :sub:`2`\\ O.", "It holds 10^6 litres of H2O."),
        (".. role:: old\n   :class: strike\n\nNotice is :old:`30` 60 days.", "Notice is 60 days."),
        ("Founded in 1998 [#]_.\n\n.. [#] In Oslo.", "Founded in 1998 [1]. [1] In Oslo."),
        ("|Co| pays 5 |e|.\n\n.. |co| replace:: *Acme*\n.. |e| unicode:: U+20AC", "Acme pays 5 €."),
        (
            "Build |b|_ ok.\n\n.. |b| image:: b.svg\n   :alt: status\n.. _b: https://b.test",
            "Build status ok.",
        ),
        ("Seen.\n\n.. a secret\n   comment\n\n.. todo:: Secret too.", "Seen."),
        ("An *open star and a lost link_ stay.", "An *open star and a lost link stay."),
        ("3. Wash\n4. Dry\n\nThen:\n\n(a) Fold\n(b) Store", "3) Wash 4) Dry Then: (a) Fold (b) Store"),
        ("iv. Wash\n#. Dry", "iv) Wash v) Dry"),
        ("-v, --verbose  Say more.", "-v, --verbose: Say more."),
        (":orphan:\n:Owner: Ann Reid", "Owner: Ann Reid"),
        (".. note:: Pay is\n   monthly.", "Note: Pay is monthly."),
        (".. warning::\n   :collapsible:\n\n   Hot.", "Warning: Hot."),
        (".. seealso:: The *rules*.", "See also: The rules."),
        (".. versionadded:: 2.1", "Added in version 2.1"),
        (".. deprecated:: 3.0\n   Use :func:`pay`.", "Deprecated since version 3.0: Use pay."),
        (".. code-block:: python\n   :linenos:\n   :caption: pay.py\n\n   f(*a, *b)", "pay.py: f(*a, *b)"),
        (".. math:: e = m c^2", "e = m c^2"),
        (
            ".. py:function:: pay(*staff, **rates)\n   :async:\n\n   Pay them.\n\n   :param staff: Who.",
            "pay(*staff, **rates): Pay them. param staff: Who.",
        ),
        (".. class:: wide\n\n.. py:class:: Pay\n\n   A slip.", "Pay: A slip."),
        (".. only:: html\n\n   Seen.\n\n.. only:: internal\n\n   Secret.", "Seen."),
        (".. option:: --dry-run\n\n   Change nothing.", "--dry-run: Change nothing."),
        (".. glossary::\n   :sorted:\n\n   Leave\n      Paid time off.", "Leave: Paid time off."),
        (
            ".. tabs::\n\n   .. tab:: Linux\n\n      apt\n\n   .. tab:: Mac\n\n      brew",
            "Linux: apt Mac: brew",
        ),
        (".. figure:: map.png\n   :alt: A map\n\n   The site.", "A map The site."),
        (".. list-table::\n\n   * - Oslo\n     - Rome\n   * - Bern", "* - Oslo - Rome * - Bern"),
    ],
)
def test_markup_gives_the_text_that_a_reader_sees(document, source, shown):
    assert text_of(document(source)) == shown


def test_fields_at_the_top_give_the_date(document):
    found = document("Pay\n===\n\n:Author: Ann Reid\n:Date: 3 March 2024\n\nPay is monthly.")
    assert (found.title, found.date) == ("Pay", "3 March 2024")


def test_references_show_a_sections_title_and_link_to_other_files(document):
    found = document(
        "See :ref:`leave`, :doc:`the rates <hr/rates>` and `perks`_.\n\n.. _perks: perks.rst\n\n"
        ".. toctree::\n   :maxdepth: 2\n\n   Our staff <staff>\n\n"
        ".. _leave:\n\nTime off\n--------\n\nSix weeks."
    )
    assert text_of(found).startswith("See Time off, the rates and perks. Our staff")
    links = {link for passage in found.passages() for link in passage.links}
    assert links == {Link("rates", "the rates"), Link("perks", "perks"), Link("staff", "Our staff")}


@pytest.mark.parametrize(
    "table",
    [
        "+------+-----+\n| City | Pay |\n+======+=====+\n| Oslo | 5   |\n"
        "+------+     +\n| Rome |     |\n+------+-----+",
        ".. list-table::\n   :header-rows: 1\n\n   * - City\n     - Pay\n   * - Oslo\n     - 5\n"
        "   * - Rome\n     - 5",
        '.. csv-table::\n   :header: "City", "Pay"\n\n   Oslo, 5\n   Rome, 5',
    ],
)
def test_each_row_of_a_table_has_its_headers(document, table):
    assert text_of(document(table)) == "City: Oslo; Pay: 5 City: Rome; Pay: 5"


def test_no_other_file_is_read_whatever_the_configuration(document, tmp_path, monkeypatch):
    secret = tmp_path / "secret.csv"
    secret.write_text("salary,90000\n")
    (tmp_path / "docutils.conf").write_text("[general]\nfile_insertion_enabled: yes\nraw_enabled: yes\n")
    monkeypatch.chdir(tmp_path)
    found = document(
        f"Seen.\n\n.. include:: {secret}\n\n.. literalinclude:: {secret}\n\n"
        f".. raw:: html\n   :file: {secret}\n\n"
        f".. csv-table::\n   :file: {secret}\n\n.. csv-table::\n   :url: {secret.as_uri()}\n"
    )
    assert text_of(found) == "Seen."
    assert dict(found.left_out) == {"included file": 4, "raw block": 1}


def test_a_very_long_line_is_read(document):
    assert text_of(document("word " * 5000 + "end.\n\nAfter.")).split() == ["word"] * 5000 + [
        "end.",
        "After.",
    ]


@pytest.mark.parametrize("numbered", ["{}.", "#."])
def test_a_long_list_keeps_every_number(document, numbered):
    source = "".join(f"{numbered.format(n)} Step\n\n" for n in range(1, 400))
    assert text_of(document(source)) == " ".join(f"{n}) Step" for n in range(1, 400))


_LINES = [
    "",
    "",
    "Text",
    "   More",
    "- Item",
    "1. One",
    "2. Two",
    ":Field: Value",
    "| Verse",
    ".. note:: Hot",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*_LINES, ".. comment", "-v  Option", "======"]), max_size=20))
def test_how_far_the_parser_looks_ahead_changes_no_word(lines):
    def words(lines_ahead):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(parsing, "_LINES_AHEAD", lines_ahead)
            (found,) = read_rst("\n".join(lines).encode(), File("a.rst", "/a.rst", "a.rst", named=True))
        return re.findall(r"\w+", " ".join(f"{part.heading} {part.text}" for part in found.sections))

    assert words(1) == words(1000)


def test_substitutions_that_multiply_are_refused(document):
    definitions = "".join(f".. |s{n}| replace:: {f'|s{n + 1}| ' * 10}\n" for n in range(12))
    with pytest.raises(InputError, match="substitutions"):
        document(f"|s0|\n\n{definitions}.. |s12| replace:: ha")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_is_saved_changes_nothing(document, encoding):
    source = "Café\n====\n\n.. note:: Zoë pays 5 €.\n"
    assert document(source.replace("\n", "\r\n"), encoding) == document(source)
