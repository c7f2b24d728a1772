import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.index.documents import WHOLE_PARAGRAPH_CHARS
from hoptrail.index.formats.blocks import Paragraph
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document

FILLER = "The yard is swept each day and the gate is locked each night. " * 5


@pytest.fixture
def note(tmp_path, read):
    def of(text, name="note.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return read(tmp_path)

    return of


@pytest.mark.parametrize(
    ("name", "text", "heading"),
    [
        ("Clients/Acme_Ltd/lease.txt", "The rent is 5.", "Clients, Acme Ltd, lease"),
        ("lease_orrin.md", "# Lease\n## Rent\nThe rent is 5.", "lease orrin, Lease, Rent"),
        ("Annual report 2023 v2.md", "# Annual Report 2023\nIt rained.", "v2, Annual Report 2023"),
        ("leases/lease.md", "# Lease agreement\nThe rent is 5.", "Lease agreement"),
    ],
)
def test_a_passage_carries_the_folders_and_file_name_that_its_title_lacks(note, name, text, heading):
    assert [passage.heading for passage in note(text, name)] == [heading]


@pytest.mark.parametrize(
    ("name", "opening", "date"),
    [
        ("n.md", "---\ndate: 2024-03-01T09:00:00Z\n---\n", "2024-03-01"),
        ("n.md", "# Minutes\n\nDate: 3 March 2024\n\n", "3 March 2024"),
        ("n.md", "# Rules\n\nLast updated: May 5, 2023\n\n", "Last updated: May 5, 2023"),
        ("n.html", "<meta name=date content=2024-03-01><p>", "2024-03-01"),
        ("n.md", "3 March 2024\n\nRain.\n\n4 March 2024\n\n", None),
        ("n.md", "We met on 3 March 2024.\n\n", None),
    ],
)
def test_every_passage_carries_the_date_that_its_document_states(note, name, opening, date):
    passages = note(opening + (FILLER + "\n\n") * 4, name)
    assert {passage.date for passage in passages} == {date}


def test_a_paragraph_that_opens_with_it_comes_with_its_subject(note):
    cranes = [
        f"The {name} crane is red. {FILLER}" + f"\n\nIt lifts {load} tonnes. {FILLER}" * 6
        for name, load in (("Ostrel", 42), ("Dunlin", 9))
    ]
    passages = note("\n\n".join(cranes))
    assert len(passages) > 2
    assert all(
        ("Ostrel" in p.text, "Dunlin" in p.text) == ("42" in p.text, "9 t" in p.text) for p in passages
    )


def test_a_list_stays_with_its_lead_in_however_long(note):
    items = "".join(f"- Tool number {n} of the set\n" for n in range(150))
    with_items = [p for p in note(f"{FILLER}\n\n{FILLER}Never bring these:\n\n{items}") if "Tool" in p.text]
    assert len(with_items) > 1 and all("Never bring these:" in p.text for p in with_items)


def test_a_code_block_stays_with_its_sentence(note):
    passages = note(
        f"{FILLER}\n\n{FILLER}Start it like this.\n\n```\nrun --now\n  --fast\n```\n\n{FILLER * 2}"
    )
    assert any(p.text.endswith("Start it like this.\n\nrun --now\n  --fast") for p in passages)


PARAGRAPHS = st.builds(
    Paragraph,
    st.sampled_from(
        ["Short one.", "It goes on.", "See these:", FILLER.strip(), f"It is so. {FILLER * 20}".strip()]
    ),
    page=st.sampled_from([1, 1, 1, 2]),
    attached=st.booleans(),
)


@given(st.lists(PARAGRAPHS, max_size=12))
def test_cutting_keeps_every_word_in_order_and_bounds_every_passage(paragraphs):
    passages = list(file_document(File("n", "/n", "n", named=True), paragraphs).passages())
    said = iter(word for passage in passages for word in passage.text.split())
    assert all(word in said for paragraph in paragraphs for word in paragraph.text.split())
    assert all(len(passage.text) <= WHOLE_PARAGRAPH_CHARS + 700 for passage in passages)


def test_the_date_of_minutes_is_not_that_of_the_next_meeting(note):
    text = "Minutes of the meeting held on 9 May 2023\n\n1. Next meeting\n\n13 June 2023"
    assert [passage.heading for passage in note(text, "note.txt")] == ["note, 9 May 2023"]


def test_collected_minutes_each_keep_their_own_date(note):
    text = "".join(f"# Board\nDate: {day} May 2024\n## Budget\nWe agreed {day}00.\n" for day in (4, 18))
    sections = {passage.text: passage.section for passage in note(text)}
    assert sections["We agreed 400."] == "Board, 4 May 2024 > Budget"
    assert sections["We agreed 1800."] == "Board, 18 May 2024 > Budget"


def test_a_paragraph_that_opens_with_this_keeps_the_sentence_before_it(note):
    passages = note(f"{FILLER * 3}The mill opened in 1871.\n\nThis makes it the oldest. {FILLER * 3}")
    assert passages[-1].text.startswith("The mill opened in 1871.\n\nThis makes it the oldest.")
