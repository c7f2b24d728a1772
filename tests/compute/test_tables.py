import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from hoptrail.compute.tables import compute_over_rows
from hoptrail.core.answer import Evidence, GatheredSet, Reading, SearchResult
from hoptrail.core.trail import Retrieval, Trail
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.sources import read_documents
from hoptrail.question.analysis import analyze
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Question
from hoptrail.retriever.sets import find_set
from hoptrail.summarizer.tabulated import explain_rows

CREW = """Name,Team,Office,Salary,Start date,Leave days
Mira Dunn,Rigging,Holm,"£40,000",4 March 2019,25
Osk Pell,Sails,Wick,"£52,000",2021-05-06,25
Una Roe,Rigging,Wick,"£61,000",8 July 2021,28
Gil Fenn,Stores,Holm,"£45,000","January 2, 2020",25
Tess Orme,Rigging,Holm,"£70,000",3 February 2018,30
Lev Sand,Stores,Skaw,"£47,000",10 September 2022,25
"""
ACCOUNTS = """# Results

Figures are as follows (in thousands):

| | 2023 | 2022 | 2021 |
|---|---|---|---|
| Ferry revenue | $1,200 | $1,000 | $800 |
| Cargo revenue | 300 | 400 | 200 |
| Total revenue | 1,500 | 1,400 | 1,000 |
| Interest expense | (30) | (45) | — |
| Net increase in cash | 70 | 20 | 10 |
| Gross margin | 41.5% | 40.0% | 38.0% |
"""
PORTS = """# Landings by port

| Port | Tonnes | Boats |
|---|---|---|
| Holm | 120 | 9 |
| Wick | 340 | 4 |
| Skaw | 40 | 7 |
| Total | 500 | 20 |
"""
STEPS = [
    f"Turn valve {n} by a quarter, and wait until the needle beside it has come to rest."
    for n in range(1, 31)
]
NUMBERED = "".join(f"{n}. {step}\n" for n, step in enumerate(STEPS, 1))
KIT = "# Kit\n\nEach raft carries these supplies:\n\n- Flares\n- Rope\n- Fresh water\n\nAsk for spares.\n"


@pytest.fixture(scope="module")
def over_file(tmp_path_factory, embedder):
    """Compute over one file, whose passages are ranked by BM25 alone."""

    def open_file(name, text):
        path = tmp_path_factory.mktemp("files") / name
        path.write_text(text)
        lexicon = Lexicon(Corpus.in_memory(read_documents([path]), embedder), embedder)

        def compute(asked):
            question = Question(asked, lexicon)
            hits = lexicon.corpus.search(Query(tuple((term, 1.0) for term in question.terms)), 16)
            hits = list(dict.fromkeys([*hits, *range(len(lexicon.corpus.passages))]))[:16]
            matches = [Match(lexicon.profile(number), question) for number in hits]
            members = find_set(question, matches)
            gathered = members and GatheredSet((), members.conditions, members.complete)
            found = Retrieval(
                result=SearchResult(asked, (), (), 1, "", {}, set=gathered),
                trails=(Trail((matches[0].passage,), (), 1.0, 1.0, 0.0),),
                idf={},
                rows=tuple(match.passage for match in matches if match.passage.row),
                members=members.passages if members else (),
                counterparts=(),
            )
            return compute_over_rows(analyze(asked), found)

        return compute

    return open_file


@pytest.fixture(scope="module")
def crew(over_file):
    return over_file("crew.csv", CREW)


@pytest.fixture(scope="module")
def accounts(over_file):
    return over_file("results.md", ACCOUNTS)


def answer(computation):
    """Return the text, after checking that each value is where it claims to be."""
    texts = {passage.id: passage.text for passage in computation.passages}
    values = computation.reading.values
    assert values and all(texts[v.passage_id][v.start : v.end] == v.text for v in values)
    assert 0 < computation.reading.confidence <= 1
    return computation.reading.text


def explained(computation):
    evidence = [
        Evidence(p.id, p.title, 0, p.text, 0, len(p.text), None, None, None) for p in computation.passages
    ]
    return explain_rows(computation.reading, evidence).text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many people are in the Rigging team?", "3"),
        ("How many staff are in Sails in Skaw?", "0"),
        ("How many teams are there?", "3"),
        ("Who is in the Rigging team?", "Mira Dunn, Una Roe and Tess Orme"),
        ("Which offices is the Stores team in?", "Holm and Skaw"),
        ("List all the teams.", "Rigging, Sails and Stores"),
        ("What is the total salary of the Stores team?", "£92,000"),
        ("What is the average pay in Rigging?", "£57,000"),
        ("How many leave days does Stores have in total?", "50"),
        ("Who earns the most?", "Tess Orme"),
        ("Who has the lowest salary in Wick?", "Osk Pell"),
        ("What is the highest salary?", "£70,000"),
        ("Who joined first?", "Tess Orme"),
        ("Who started most recently?", "Lev Sand"),
        ("What is the earliest start date?", "3 February 2018"),
        ("Who has the fewest leave days in Holm?", "Mira Dunn and Gil Fenn"),
        ("Which team has the most people?", "Rigging"),
        ("Which office has the highest average salary?", "Wick"),
        ("Which office has the highest total salary?", "Holm"),
    ],
)
def test_a_complete_set_is_counted_listed_totalled_and_ranked(crew, question, expected):
    assert answer(crew(question)) == expected


def test_a_count_has_its_members_as_items(crew):
    assert crew("How many people work in Wick?").reading.items == ("Osk Pell", "Una Roe")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who joined first, Osk Pell or Gil Fenn?", "Gil Fenn"),
        ("Who has the later start date, Una Roe or Osk Pell?", "Una Roe"),
        ("Who earns less, Una Roe, Lev Sand or Tess Orme?", "Lev Sand"),
        ("Did Mira Dunn start before Tess Orme?", "no"),
        ("Is Una Roe paid more than Gil Fenn?", "yes"),
        ("How much more does Una Roe earn than Gil Fenn?", "£16,000"),
        ("What is the difference in salary between Osk Pell and Tess Orme?", "£18,000"),
        ("How many days after Osk Pell did Una Roe start?", "63 days"),
    ],
)
def test_named_rows_are_compared_by_the_column_meant(crew, question, expected):
    assert answer(crew(question)) == expected


@pytest.mark.parametrize(
    "question",
    [
        "How many days of leave do staff get?",
        "How many leave days does Una Roe have?",
        "How many children does Una Roe have?",
        "Which team is Lev Sand in?",
        "Who was born first, Osk Pell or Gil Fenn?",
        "Who is older, Osk Pell or Gil Fenn?",
        "Is Una Roe in the Rigging team?",
    ],
)
def test_a_lookup_or_what_no_column_holds_is_left_to_the_readers(crew, question):
    assert crew(question) is None


@pytest.mark.parametrize(
    "question",
    [
        "How many staff are not in Rigging?",
        "How many women are in the Rigging team?",
        "What is the average salary of staff who started after 2019?",
        "List all staff outside Holm.",
    ],
)
def test_a_set_that_may_be_incomplete_withholds_the_answer(crew, question):
    assert crew(question).reading.text is None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was the change in ferry revenue from 2022 to 2023?", "$200"),
        ("What was the change in cargo revenue in 2023 from 2022?", "-100"),
        ("What was the change in interest expense between 2021 and 2022?", "-45"),
        ("What was the change in gross margin between 2022 and 2023?", "1.5 percentage points"),
        ("What was the change in the net increase in cash from 2022 to 2023?", "50"),
        ("What was the percentage change in total revenue in 2023?", "7.14%"),
        ("By what percentage did ferry revenue grow from FY21 to FY22?", "25%"),
        ("What was the average cargo revenue for 2021-2023?", "300"),
        ("What was the average interest expense?", "-25"),
        ("What was the sum of ferry revenue and cargo revenue in 2021?", "$1,000"),
        ("What was the ratio of ferry revenue to cargo revenue in 2022?", "2.5"),
        ("What percentage of total revenue was cargo revenue in 2023?", "20%"),
        ("What was ferry revenue as a proportion of total revenue in 2021?", "0.8 (80%)"),
        ("What was the cargo revenue in 2021 and 2023 respectively?", "200 and 300"),
        ("In which year was cargo revenue largest?", "2022"),
        ("How many years did ferry revenue exceed $0.9 million?", "2"),
        ("In which years was gross margin below 41%?", "2021 and 2022"),
        ("Which years does the table cover?", "2023, 2022 and 2021"),
    ],
)
def test_figures_are_calculated_from_the_named_rows_and_years(accounts, question, expected):
    assert answer(accounts(question)) == expected


@pytest.mark.parametrize(
    "question",
    [
        "What was the total revenue in 2022?",
        "What was the net increase in cash in 2023?",
        "Why did cargo revenue decrease in 2023?",
        "What was the change in fuel costs from 2022 to 2023?",
    ],
)
def test_a_figure_that_is_stated_or_absent_is_left_to_the_readers(accounts, question):
    assert accounts(question) is None


@pytest.mark.parametrize(
    "question",
    [
        "What was the change in ferry revenue from 2015 to 2023?",
        "What was the percentage change in interest expense from 2021 to 2022?",
        "What was the change in the average ferry revenue between 2022 and 2023?",
    ],
)
def test_a_calculation_that_cannot_be_done_is_withheld(accounts, question):
    assert accounts(question).reading.text is None


def test_a_total_row_is_neither_ranked_nor_added_again(over_file):
    ports = over_file("ports.md", PORTS)
    assert answer(ports("Which port has the most boats?")) == "Holm"
    assert answer(ports("What is the average number of boats?")) == "6.67"
    assert ports("What is the total number of boats?") is None


def test_amounts_in_different_currencies_are_not_added(over_file):
    fares = over_file("fares.csv", "Route,Price\nHolm,£4\nWick,$5\nSkaw,£6\n")
    assert fares("What is the total price?").reading.text is None


def test_a_stated_headcount_is_no_count_of_rows(over_file):
    teams = over_file("teams.csv", "Team,Office,Headcount\nSails,Holm,12\nStores,Holm,5\nRigging,Wick,9\n")
    assert teams("How many people are in Holm?") is None
    assert answer(teams("How many people are in Holm in total?")) == "17"


def test_a_column_of_identifiers_is_no_amount(over_file):
    orders = over_file("orders.csv", "Order number,Port\n101,Holm\n102,Wick\n103,Holm\n")
    assert answer(orders("What is the total number of orders for Holm?")) == "2"


def test_a_loss_that_shrinks_has_fallen(accounts):
    assert answer(accounts("What was the percentage change in interest expense in 2023?")) == "-33.33%"


def test_a_list_ends_where_its_prose_resumes(over_file):
    kit = over_file("kit.md", KIT)
    assert answer(kit("List the supplies that each raft carries.")) == "Flares, Rope and Fresh water"
    assert answer(kit("How many supplies does each raft carry?")) == "3"


@pytest.mark.parametrize("lead_in", ["To drain the boiler:\n\n", ""])
def test_steps_are_whole_across_passages(over_file, lead_in):
    result = over_file("boiler.md", f"# Drain the boiler\n\n{lead_in}{NUMBERED}")(
        "How do I drain the boiler?"
    )
    assert len(result.passages) > 1
    assert answer(result).startswith("1) Turn valve 1 ")
    assert list(result.reading.items) == STEPS


@hypothesis_settings(max_examples=10)
@given(st.lists(st.integers(-999, 999), min_size=3, max_size=40))
def test_a_total_is_the_sum_of_its_column_and_is_explained_briefly(over_file, numbers):
    lines = [f"Skiff {n},{f'({-number})' if number < 0 else number}" for n, number in enumerate(numbers)]
    result = over_file("boats.csv", "\n".join(["Name,Balance", *lines]))("What is the total balance?")
    assert Decimal(answer(result).replace(",", "")) == sum(numbers)
    explanation = explained(result)
    assert len(explanation.split()) <= 50
    assert all(1 <= int(n) <= len(numbers) for n in re.findall(r"\[(\d+)\]", explanation))
    assert explanation.count("[") + sum(map(int, re.findall(r"and (\d+) more", explanation))) == len(numbers)


def test_an_explanation_cites_each_value_and_shows_the_working(accounts):
    result = accounts("What was the percentage change in ferry revenue from 2022 to 2023?")
    assert explained(result) == (
        "Ferry revenue, 2022: $1,000 [1]; Ferry revenue, 2023: $1,200 [1]. (1,200 − 1,000) ÷ 1,000 = 20%."
    )


def test_a_working_without_evidence_is_given_as_it_is():
    assert explain_rows(Reading("9", "computed", working="9 is more than 7."), ()).text == "9 is more than 7."
