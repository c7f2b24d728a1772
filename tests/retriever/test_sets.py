import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from hoptrail.index.bm25 import Query
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.index.sources import read_documents
from hoptrail.retriever import rows
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Question
from hoptrail.retriever.sets import find_set

STAFF = """Name,Team,Office,Role,Salary,Joined,Remote,Phone,Skills,Manager
Ansa,Finance,Tarnwick,Analyst,40,2019-03-04,yes,555-0101,"C#, Go",Petra
Tovi,Design,Elsmouth,Lead,52,2021-05-06,no,,C,Petra
Edda,Finance,Elsmouth,Senior Analyst,61,2021-07-08,no,555-0103,Go,Nora
Bram,IT,Tarnwick,Engineer,45,2020-01-02,yes,555-0104,"C++, C#",Nora
Petra,Finance,Tarnwick,Lead,70,2018-02-03,no,,Rust,Nora
Silas,IT,Orrin,Engineer,47,2022-09-10,no,555-0106,Rust,Petra
Nora,Finance,Orrin,Director,90,2015-11-12,yes,555-0107,Go,Ulla
"""
EVERYONE = "Ansa Tovi Edda Bram Petra Silas Nora"


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def gather(lexicon, text):
    question = Question(text, lexicon)
    hits = lexicon.corpus.search(Query(tuple((term, 1.0) for term in question.terms)), 40)
    return find_set(question, [Match(lexicon.profile(number), question) for number in hits])


def names(found):
    return " ".join(passage.subject for passage in found.passages)


@pytest.fixture
def index(tmp_path, settings, embedder):
    def build(files):
        Builder(tmp_path / "index", settings, dense=False).build([write(tmp_path / "files", files)])
        return Lexicon(Corpus.open(tmp_path / "index", settings), embedder)

    return build


@pytest.fixture(scope="module")
def staff(tmp_path_factory, embedder):
    folder = write(tmp_path_factory.mktemp("files"), {"staff.csv": STAFF})
    return Lexicon(Corpus.in_memory(read_documents([folder]), embedder), embedder)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many people are in the Finance team?", "Ansa Edda Petra Nora"),
        ("Who is in the Finance team?", "Ansa Edda Petra Nora"),
        ("how many staff work in finance in tarnwick", "Ansa Petra"),
        ("List everyone in Elsmouth or Orrin.", "Tovi Edda Silas Nora"),
        ("How many engineers are there?", "Bram Silas"),
        ("How many staff are in IT?", "Bram Silas"),
        ("how many staff are in the it team", "Bram Silas"),
        ("What is the average salary?", EVERYONE),
        ("Which of the staff earns the most?", EVERYONE),
        ("Which team has the most people?", EVERYONE),
        ("How many staff joined in 2021?", "Tovi Edda"),
        ("How many staff are remote?", "Ansa Bram Nora"),
        ("How many staff have C# skills?", "Ansa Bram"),
        ("List the staff whose manager is Nora.", "Edda Bram Petra"),
        ("How many people are in the Design team?", "Tovi"),
        ("How many Design staff are in Orrin?", ""),
    ],
)
def test_every_row_with_the_named_values_is_gathered(staff, question, expected):
    found = gather(staff, question)
    assert (names(found), found.complete) == (expected, True)


def test_a_set_names_its_conditions_and_its_passages_numbers(staff):
    found = gather(staff, "How many Finance staff are in Tarnwick or Orrin?")
    assert found.conditions == (("Team", "Finance"), ("Office", "Tarnwick"), ("Office", "Orrin"))
    assert found.numbers == (0, 4, 6)


@pytest.mark.parametrize(
    "question",
    [
        "How many staff are not in Finance?",
        "How many staff aren't remote?",
        "List all staff but Ansa.",
        "How many Finance staff have a salary over 61?",
        "How many staff have a salary > 45?",
        "How many staff have a salary of at least 45?",
        "How many staff have a salary of 45 or more?",
        "How many staff joined from 2019 to 2021?",
        "How many staff are in the Legal team?",
        "How many staff are in Finance or Legal?",
        "How many women are in the Finance team?",
        "How many people are in my team?",
        "How many staff are in Finance or in Orrin?",
        "List the Finance staff in Orrin and the IT staff in Tarnwick.",
        "How many analysts are there?",
        "How many staff have a phone?",
        "How many staff does Nora have?",
    ],
)
def test_a_condition_that_is_not_applied_leaves_the_set_incomplete(staff, question):
    assert not gather(staff, question).complete


def test_a_negated_value_does_not_choose_the_rows(staff):
    assert names(gather(staff, "Which Finance staff are not in Orrin?")) == "Ansa Edda Petra Nora"


@pytest.mark.parametrize(
    "question",
    [
        "Which team is Silas in?",
        "Who is the manager of Nora?",
        "How many moons orbit the planet nearest Orrin?",
    ],
)
def test_a_question_about_one_row_or_something_else_has_no_set(staff, question):
    assert gather(staff, question) is None


def test_passages_without_rows_have_no_set(staff, embedder):
    bare = replace(staff.corpus, passages=[replace(passage, row=None) for passage in staff.corpus.passages])
    assert gather(Lexicon(bare, embedder), "How many people are in the Finance team?") is None


def test_a_removed_row_is_left_out_and_missed(staff, embedder):
    found = gather(Lexicon(replace(staff.corpus, removed=frozenset([2])), embedder), "Who is in Finance?")
    assert (names(found), found.complete) == ("Ansa Petra Nora", False)


def test_identical_rows_each_count(index):
    lexicon = index({"sales.csv": "Product,Price\nRope,4\nTar,9\nRope,4\nRope,5\nRope,4\n"})
    found = gather(lexicon, "How many Rope sales are there?")
    assert (found.numbers, found.complete) == ((0, 0, 3, 0), True)


def test_an_edited_table_has_only_its_new_rows(index):
    index({"sales.csv": "Product,Price\nRope,4\nTar,9\nRope,5\n"})
    found = gather(index({"sales.csv": "Product,Price\nRope,4\nRope,60\nNet,2\n"}), "List all sales.")
    assert (names(found), found.complete) == ("Rope Rope Net", True)


BUDGET = """# Budget

| Item | Cost |
|---|---|
| **Travel** | |
| Trains | 30 |
| Hotels | 50 |
| Total travel | 80 |
| **Equipment** | |
| Laptops | 200 |
| Desks | 90 |
| Subtotal | 290 |
| Total | 370 |
"""


def test_bands_are_conditions_and_totals_are_no_members(index):
    lexicon = index({"budget.md": BUDGET})
    assert names(gather(lexicon, "What is the average cost?")) == "Trains Hotels Laptops Desks"
    found = gather(lexicon, "List the equipment items.")
    assert (names(found), found.conditions, found.complete) == ("Laptops Desks", (("", "Equipment"),), True)
    assert gather(lexicon, "What is the total travel cost?") is None


def test_nested_rows_between_a_tables_own_are_passed_over(index):
    ships = [
        {"name": name, "port": port, "repairs": [{"part": "mast", "cost": 3}, {"part": "keel", "cost": 7}]}
        for name, port in [("Gull", "Orrin"), ("Tern", "Elsmouth"), ("Skua", "Orrin")]
    ]
    found = gather(index({"ships.json": json.dumps(ships)}), "How many ships are in Orrin?")
    assert (names(found), found.complete) == ("Gull Skua", True)


def test_a_wide_row_comes_with_all_of_its_passages(index):
    notes = "The hull was painted. " * 120
    table = f"Name,Notes,Port\nGull,{notes},Orrin\nTern,None,Elsmouth\nSkua,Sound,Orrin\n"
    found = gather(index({"ships.csv": table}), "How many ships are in Orrin?")
    assert found.complete
    assert [passage.row.number for passage in found.passages] in ([0, 0, 2], [0, 0, 0, 2])


def test_another_table_with_matching_rows_leaves_the_set_incomplete(index):
    header = "| Name | Team |\n|---|---|\n"
    north = f"## North\n\n{header}| Ansa | Finance |\n| Tovi | Design |\n| Ilse | Design |\n"
    south = f"## South\n\n{header}| Edda | Finance |\n| Bram | Support |\n"
    lexicon = index({"staff.md": f"# Staff\n\n{north}\n{south}"})
    both = gather(lexicon, "How many people are in the Finance team?")
    assert (names(both), both.complete) == ("Ansa Edda", False)
    for question, expected in [
        ("Who is in Design?", "Tovi Ilse"),
        ("List the Finance staff in the South.", "Edda"),
    ]:
        found = gather(lexicon, question)
        assert (names(found), found.complete) == (expected, True)


def test_a_long_table_is_complete_only_for_a_rare_value(index, monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS", 100)
    lines = (f"Boat {n},{'Orrin' if n % 5 == 0 else 'Elsmouth'}\n" for n in range(300))
    lexicon = index({"boats.csv": "Name,Port\n" + "".join(lines)})
    rare = gather(lexicon, "How many boats are in Orrin?")
    assert (rare.numbers, rare.complete) == (tuple(range(0, 300, 5)), True)
    assert not gather(lexicon, "How many boats are in Elsmouth?").complete
    assert not gather(lexicon, "How many boats are there?").complete


ITEMS = [f"Spare part {n} for the engine room" for n in range(130)]


@pytest.mark.parametrize("question", ["List everything that a boat must carry.", "What must a boat carry?"])
def test_a_list_is_gathered_from_all_of_its_passages(index, question):
    items = "".join(f"- {item}\n" for item in ITEMS)
    closing = "Inspections happen in spring and are announced on the quay. " * 5
    text = f"# Safety\n\nThe sea is rough. A boat must carry:\n\n{items}\n{closing}\n\nFines. {closing}"
    found = gather(index({"safety.md": text}), question)
    listed = [line for passage in found.passages for line in passage.text.split("\n\n") if "Spare" in line]
    assert (listed, found.complete) == (ITEMS, True)
    assert not any("Fines" in passage.text for passage in found.passages)


def test_a_list_with_no_lead_in_is_its_section(index):
    items = "".join(f"- {item}\n" for item in ITEMS)
    lexicon = index({"boat.md": f"# Boat\n\n## Stores\n\n{items}\n## Crew\n\n- Ansa\n- Tovi\n- Edda\n"})
    found = gather(lexicon, "How many items are in the stores?")
    assert [line for passage in found.passages for line in passage.text.split("\n\n")] == ITEMS
    assert found.complete
    assert not gather(lexicon, "How many items in the stores are broken?").complete
    assert gather(lexicon, "Is spare part 7 in the stores?") is None


def test_an_encyclopedia_paragraph_is_no_list(embedder):
    corpus = Corpus.in_memory([Document.of("Trio", "The members are:\n\nAnsa\n\nTovi\n\nEdda")], embedder)
    assert gather(Lexicon(corpus, embedder), "How many members does Trio have?") is None


@hypothesis_settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(["Red", "Blue"]), st.sampled_from(["Oak", "Elm"])), min_size=3))
def test_a_complete_set_is_what_filtering_the_table_gives(tmp_path_factory, embedder, boats):
    lines = (f"{n + 1},{colour},{wood}\n" for n, (colour, wood) in enumerate(boats))
    folder = write(
        tmp_path_factory.mktemp("files"), {"boats.csv": "Number,Colour,Material\n" + "".join(lines)}
    )
    lexicon = Lexicon(Corpus.in_memory(read_documents([folder]), embedder), embedder)
    found = gather(lexicon, "How many {} boats are of {}?".format(*boats[0]))
    assert found.complete
    assert list(found.numbers) == [n for n, boat in enumerate(boats) if boat == boats[0]]


def test_a_tables_lead_in_and_its_notes_are_no_list(index):
    notes = "(1) Before tax.\n\n(2) Rounded.\n\n"
    lexicon = index(
        {"a.md": f"The grants are:\n\n{notes}| Name | Sum |\n|---|---|\n| Sea | 4 |\n| Pier | 5 |\n"}
    )
    assert gather(lexicon, "List the grants.") is None
