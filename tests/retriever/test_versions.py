import json
from dataclasses import replace

import pytest

from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.sources import read_documents
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Question
from hoptrail.retriever.versions import other_versions

OLD, NEW = "The meal allowance is 30 crowns.", "The meal allowance is 45 crowns."


@pytest.fixture
def files(tmp_path, embedder):
    def read(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return Lexicon(Corpus.in_memory(read_documents([tmp_path]), embedder, paths=[tmp_path]), embedder)

    return read


def versions(lexicon, ranked, asked="What is the meal allowance?"):
    """Give the texts that come with the passage that has some text, and whether each prevails over it."""
    question, passages = Question(asked, lexicon), lexicon.corpus.passages
    (number,) = (n for n, passage in enumerate(passages) if ranked in passage.text)
    found = other_versions(question, [Match(lexicon.profile(number), question)])
    assert all(version.match.number == number for version in found)
    return [(version.other.passage.text, version.prevails) for version in found]


def companions(lexicon, ranked):
    return [text for text, _ in versions(lexicon, ranked)]


def document(title, fact, statement="Read it well."):
    return f"# {title}\n\n## Status\n\n{statement}\n\n## Trains\n\nGo second class.\n\n## Meals\n\n{fact}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("a.md", "Travel policy (2022)"), ("b.md", "Travel policy (2025)")),
        (("handbook-2023-01.md", "Welcome"), ("handbook-2024-06.md", "Welcome aboard")),
        (("trips_v1.md", "Trips"), ("trips_v2.1.md", "Trips")),
        (("trips_v9.md", "Trips"), ("trips_v10.md", "Trips")),
        (("a.md", "Trips, rev A"), ("b.md", "Trips, rev B")),
        (("fees_20240115.md", "Fees"), ("fees_20240601.md", "Fees")),
        (("a.md", "Fees, May 2024"), ("b.md", "Fees, December 2024")),
        (("trips.md", "Trips"), ("trips FINAL.md", "Trips")),
        (("archive/trips.md", "Trips"), ("office/trips.md", "Trips")),
        (("2022/fees.md", "Fees"), ("2023/fees.md", "Fees")),
        (("a.md", "Crew Manual, 2nd edition"), ("b.md", "Crew Manual, 3rd edition")),
        (("a.md", "Crew Rules 2019"), ("b.md", "Amendment No. 2 to the Crew Rules")),
        (("a.md", "Crew Agreement"), ("b.md", "Crew Agreement - First Addendum")),
    ],
)
def test_names_show_two_files_to_be_versions(files, old, new):
    lexicon = files({old[0]: document(old[1], OLD), new[0]: document(new[1], NEW)})
    assert (versions(lexicon, OLD), versions(lexicon, NEW)) == ([(NEW, True)], [(OLD, False)])


@pytest.mark.parametrize(
    ("old_says", "new_says"),
    [
        ("Read it well.", "This policy replaces the Code of Travel dated 3 March 2020."),
        ("Read it well.", "This policy takes effect in May. It supersedes the Code of Travel."),
        ("Read it well.", "These rules amend section 4 of the Code of Travel with effect from May."),
        ("Read it well.", "The Expenses Policy revokes the old Code of Travel."),
        ("Read it well.", "Supersedes: Code of Travel v1.2"),
        ("This code was superseded in May 2025 by the Expenses Policy.", "Read it well."),
        ("SUPERSEDED BY the Expenses Policy", "Read it well."),
    ],
)
def test_a_statement_in_any_passage_of_either_file_pairs_them(files, old_says, new_says):
    texts = {f"canteen {n}.md": f"The meal allowance of canteen {n} is a meal allowance." for n in range(50)}
    texts["a.md"] = document("Code of Travel", OLD, old_says)
    texts["b.md"] = document("Expenses Policy", NEW, new_says)
    lexicon = files(texts)
    assert (versions(lexicon, OLD), versions(lexicon, NEW)) == ([(NEW, True)], [(OLD, False)])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("a.md", "Weekly report 2024-03-04"), ("b.md", "Weekly report 2024-03-11")),
        (("report 2024-03-04 draft.md", "Report"), ("report 2024-03-11 final.md", "Report")),
        (
            ("a.md", "Policy committee minutes, 3 March 2024"),
            ("b.md", "Policy committee minutes, 7 April 2024"),
        ),
        (("a.md", "1998 Harbour Cup"), ("b.md", "1998 Harbour Cup Final")),
        (("a.md", "1998 Harbour Cup"), ("b.md", "1999 Harbour Cup Final")),
        (("a.md", "1998 season"), ("b.md", "1999 season")),
        (("Acme/lease.md", "Lease 2022"), ("Bolt/lease.md", "Lease 2023")),
        (("orrin.md", "Lease 2022"), ("tarnwick.md", "Lease 2023")),
        (("a.md", "Lease of unit 4"), ("b.md", "Lease of unit 5")),
        (("one.md", "Rules"), ("two.md", "Rules")),
    ],
)
def test_siblings_are_not_paired(files, one, other):
    lexicon = files({one[0]: document(one[1], OLD), other[0]: document(other[1], NEW)})
    assert companions(lexicon, OLD) == companions(lexicon, NEW) == []


@pytest.mark.parametrize(
    "statement",
    [
        "The new pump replaces the Bilge Valve.",
        "This manual shows how to replace the Bilge Valve.",
        "These rules do not replace the Bilge Valve.",
        "Replace the Bilge Valve yearly.",
    ],
)
def test_replacing_a_thing_pairs_no_documents(files, statement):
    lexicon = files({"a.md": document("Bilge Valve", OLD), "b.md": document("Upkeep", NEW, statement)})
    assert companions(lexicon, OLD) == companions(lexicon, NEW) == []


def test_an_amendment_goes_with_the_namesake_in_its_own_folder(files):
    other = "The meal allowance is 12 crowns."
    texts = {"Acme/lease.md": document("Lease", OLD), "Bolt/lease.md": document("Lease", other)}
    lexicon = files(texts | {"Acme/change.md": document("Amendment 1 to the Lease", NEW)})
    assert [companions(lexicon, text) for text in (OLD, NEW, other)] == [[NEW], [OLD], []]


def test_a_report_that_replaces_another_goes_with_that_one_alone(files):
    texts = {f"{year}.md": document(f"Audit {year}", f"Meals cost {year}.") for year in range(2018, 2024)}
    texts["2024.md"] = document("Audit 2024", NEW, "This report replaces the 2021 report.")
    assert companions(files(texts), NEW) == ["Meals cost 2021."]


def test_the_newest_of_many_versions_comes_first(files):
    years = range(2015, 2025)
    lexicon = files({f"fees {year}.md": document("Fees", f"A meal is {year} crowns.") for year in years})
    assert companions(lexicon, "2016 crowns") == [f"A meal is {year} crowns." for year in (2024, 2023, 2022)]


def test_a_version_that_is_removed_or_out_of_scope_is_not_given(files, embedder):
    corpus = files({"fees 2022.md": document("Fees", OLD), "fees 2025.md": document("Fees", NEW)}).corpus
    new = set(corpus.search(Query(phrase=("2025",)), 9))
    for narrowed in (replace(corpus, removed=frozenset(new)), corpus.within(["fees 2022.md"])):
        assert companions(Lexicon(narrowed, embedder), OLD) == []


def test_an_encyclopedias_records_are_never_paired(files):
    records = [
        {"title": "Meal Rules 1998", "text": OLD, "redirects": ["Meal Rules"]},
        {"title": "Meal Rules 1999", "text": f"These rules replace the Meal Rules 1998. {NEW}"},
    ]
    assert companions(files({"wiki.jsonl": "".join(json.dumps(r) + "\n" for r in records)}), OLD) == []


def in_force(lexicon, facts, asked):
    """Give the facts that hold in the end, whichever of them was found first."""
    return {next((text for text, wins in versions(lexicon, fact, asked) if wins), fact) for fact in facts}


@pytest.mark.parametrize(
    ("asked", "crowns"),
    [
        ("What is the meal allowance?", 45),
        ("What is the meal allowance now?", 45),
        ("What is the meal allowance in 2026?", 45),
        ("What has the meal allowance been since 2022?", 45),
        ("How old must I be to get the meal allowance?", 45),
        ("What is used to pay the meal allowance?", 45),
        ("Does the meal allowance need the original receipt?", 45),
        ("What was the meal allowance in 2023?", 30),
        ("What was the meal allowance before 2025?", 30),
        ("What was the previous meal allowance?", 30),
        ("What did the meal allowance use to be?", 30),
        ("What was the meal allowance under the old policy?", 30),
        ("What was the meal allowance before it was changed?", 30),
        ("What was the meal allowance before version 3?", 30),
        ("What was the meal allowance in 2019?", 20),
        ("What was the meal allowance in version 1?", 20),
        ("What was the meal allowance originally?", 20),
        ("What is the meal allowance in the draft?", 60),
    ],
)
def test_the_version_in_force_at_the_time_asked_about_prevails(files, asked, crowns):
    names = {20: "v1 2019", 30: "v2 2022", 45: "v3 2025", 60: "v4 2026 draft"}
    facts = {n: f"The meal allowance is {n} crowns, with the original receipts." for n in names}
    lexicon = files({f"travel {name}.md": document("Travel policy", facts[n]) for n, name in names.items()})
    assert in_force(lexicon, facts.values(), asked) == {facts[crowns]}


@pytest.mark.parametrize(
    ("asked", "crowns"),
    [
        ("What is the meal allowance?", 45),
        ("What was the meal allowance in February 2024?", 30),
        ("What was the meal allowance before the second amendment?", 30),
        ("What was the meal allowance in 2020?", 20),
        ("What was the meal allowance before Amendment 1?", 20),
    ],
)
def test_amendments_hold_from_the_day_that_they_take_effect(files, asked, crowns):
    facts = {n: f"The meal allowance is {n} crowns." for n in (20, 30, 45)}
    texts = {
        "a.md": document("Crew Rules", facts[20]),
        "b.md": document("Amendment 1 to the Crew Rules", facts[30], "This amendment took effect in 2021."),
        "c.md": document("Amendment 2 to the Crew Rules", facts[45], "Effective date: 1 March 2024"),
    }
    assert in_force(files(texts), facts.values(), asked) == {facts[crowns]}


def test_what_a_file_states_counts_for_more_than_its_name(files):
    old = document("Crew Code, final", OLD, "This code is superseded by the Expenses Policy.")
    assert versions(files({"a.md": old, "b.md": document("Expenses Policy", NEW)}), OLD) == [(NEW, True)]


@pytest.mark.parametrize(
    ("titles", "asked"),
    [
        (("Fees", "Fees 2022"), "What is the meal allowance?"),
        (("Fees v1", "Fees v2"), "What was the meal allowance in 2020?"),
        (("Fees 2022", "Fees 2025"), "What was the meal allowance in 2010?"),
        (("Fees 2022", "Fees 2025"), "How did the meal allowance change between 2022 and 2025?"),
    ],
)
def test_neither_prevails_where_the_order_or_the_time_is_unclear(files, titles, asked):
    lexicon = files({"a.md": document(titles[0], OLD), "b.md": document(titles[1], NEW)})
    assert (versions(lexicon, OLD, asked), versions(lexicon, NEW, asked)) == ([(NEW, None)], [(OLD, None)])
