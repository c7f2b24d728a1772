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


def companions(lexicon, ranked):
    """Give the texts that come with the passage that has some text."""
    question, passages = Question("What is the meal allowance?", lexicon), lexicon.corpus.passages
    (number,) = (n for n, passage in enumerate(passages) if ranked in passage.text)
    pairs = other_versions(question, [Match(lexicon.profile(number), question)])
    assert all(first == number for first, _ in pairs)
    return [passages[second].text for _, second in pairs]


def document(title, fact, statement="Read it well."):
    return f"# {title}\n\n## Status\n\n{statement}\n\n## Trains\n\nGo second class.\n\n## Meals\n\n{fact}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("a.md", "Travel policy (2022)"), ("b.md", "Travel policy (2025)")),
        (("handbook-2023-01.md", "Welcome"), ("handbook-2024-06.md", "Welcome aboard")),
        (("trips_v1.md", "Trips"), ("trips_v2.1.md", "Trips")),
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
    assert (companions(lexicon, OLD), companions(lexicon, NEW)) == ([NEW], [OLD])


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
    assert (companions(lexicon, OLD), companions(lexicon, NEW)) == ([NEW], [OLD])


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
