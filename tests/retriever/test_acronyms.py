import json
from dataclasses import replace

import pytest

from hoptrail.index.abbreviations import spells
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.sources import read_documents
from hoptrail.retriever.acronyms import expanded
from hoptrail.retriever.lexicon import Lexicon

OFFICE = "The Coastal Grants Office pays for sea walls. It is chaired by Edda Korvin."
PANEL = "# Vessel Safety Panel\n\nIt inspects boats, and is chaired by Tovi Marsk."


@pytest.fixture
def files(tmp_path, embedder):
    def read(*texts, suffix="md"):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.{suffix}").write_text(text)
        return Lexicon(Corpus.in_memory(read_documents([tmp_path]), embedder, paths=[tmp_path]), embedder)

    return read


@pytest.mark.parametrize(
    "definition",
    [
        "CGO stands for Coastal Grants Office.",
        "CGO is short for the Coastal Grants Office in these pages.",
        '"CGO" means the Coastal Grants Office.',
        "Write to the council's Coastal Grants Office (CGO) first.",
        'Write to the Coastal Grants Office (the "CGO") first.',
        "Write to the CGO (Coastal Grants Office) first.",
        "- **CGO**: Coastal Grants Office\n- **LOA**: length overall",
        "C.G.O. – Coastal Grants Office. CGO is its usual name.",
        "| Term | Meaning |\n|---|---|\n| LOA | length overall |\n| CGO | Coastal Grants Office |",
    ],
)
def test_a_defined_acronym_is_spelled_out(files, definition):
    lexicon = files(definition, OFFICE)
    assert expanded("Who chairs the CGO?", lexicon) == "Who chairs the Coastal Grants Office (CGO)?"
    assert expanded("who chairs the cgo", lexicon) == "who chairs the Coastal Grants Office (CGO)"


@pytest.mark.parametrize(
    ("phrase", "acronym", "expected"),
    [
        ("length overall", "LOA", True),
        ("Department of Justice", "DoJ", True),
        ("research and development", "R&D", True),
        ("Elastic Compute Cloud", "EC2", True),
        ("service level agreements", "SLAs", True),
        ("electrocardiogram", "ECG", True),
        ("never open the east gate", "NOTE", False),
        ("the Review Board", "HRB", False),
        ("Harbour Board Review", "HRB", False),
        ("CGO office", "CGO", False),
    ],
)
def test_a_long_form_gives_the_acronyms_letters_in_order(phrase, acronym, expected):
    assert spells(phrase, acronym) is expected


@pytest.mark.parametrize(
    "text", [PANEL, "# Bodies\n\nThere are two.\n\n## 2. The Vessel Safety Panel\n\nIt meets."]
)
def test_the_initials_of_one_title_or_heading_become_that_name(files, text):
    assert expanded("Who chairs the VSP?", files(text, OFFICE)) == "Who chairs the Vessel Safety Panel?"


def test_initials_are_kept_in_an_index_and_are_no_name(tmp_path, settings, embedder):
    (tmp_path / "panel.md").write_text(PANEL)
    Builder(tmp_path / "index", settings, dense=False).build([tmp_path / "panel.md"])
    corpus = Corpus.open(tmp_path / "index", settings)
    assert (
        expanded("Who is the VSP's chair?", Lexicon(corpus, embedder))
        == "Who is the Vessel Safety Panel's chair?"
    )
    assert not corpus.named(["vsp", "initialsvsp"])


def test_a_definition_outranks_initials(files):
    lexicon = files(PANEL, "VSP stands for variable speed pump.", "The variable speed pump is blue.")
    assert expanded("What colour is the VSP?", lexicon) == "What colour is the variable speed pump (VSP)?"


def test_a_long_form_gains_the_acronym_that_the_files_mostly_use(files):
    lexicon = files("Staff have paid time off (PTO).", "PTO is 25 days a year.", "Ask Edda to approve PTO.")
    assert expanded("Who approves paid time off?", lexicon) == "Who approves paid time off (PTO)?"
    assert expanded("Who approves PTO?", lexicon) == "Who approves PTO?"


@pytest.mark.parametrize(
    ("question", "texts"),
    [
        ("Who chairs the VSP?", [PANEL, "# Village School Parents\n\nThey meet on Fridays."]),
        ("Who chairs the CGO?", [OFFICE, "Coastal Grants Office (CGO).", "Chief Growth Officer (CGO)."]),
        ("Who chairs the Coastal Grants Office?", [OFFICE, "CGO stands for Coastal Grants Office."]),
        ("Is the CGO the Coastal Grants Office?", [OFFICE, "CGO stands for Coastal Grants Office."]),
        ("Who feeds the cat?", ["# Coastal Action Team\n\nIt clears beaches."]),
        ("WHO FEEDS THE CAT?", ["# Coastal Action Team\n\nIt clears beaches."]),
        ("Who is the CEO?", ["# Checking expense overruns\n\nAsk Edda."]),
        ("Who sells in the UK?", ["# User Keys\n\nKeep them safe.", "Edda sells in the UK."]),
        ("Who is Carl Adams?", ["| State | Name |\n|---|---|\n| CA | Carl Adams |\n| CA | Ida Berg |"]),
    ],
)
def test_an_ambiguous_or_needless_change_is_not_made(files, question, texts):
    assert expanded(question, files(*texts)) == question


def test_an_encyclopedias_records_change_no_question(files):
    records = [
        {"title": "Vessel Safety Panel", "text": "It inspects boats.", "redirects": ["Boat Panel"]},
        {"title": "Grants", "text": "The Coastal Grants Office (CGO) pays.", "redirects": ["Grant"]},
        {"title": "Edda Korvin", "text": OFFICE},
    ]
    lexicon = files("".join(json.dumps(record) + "\n" for record in records), suffix="jsonl")
    assert expanded("Is the VSP older than the CGO?", lexicon) == "Is the VSP older than the CGO?"


def test_a_definition_that_is_removed_or_out_of_scope_is_not_used(files, embedder):
    corpus = files("CGO stands for Coastal Grants Office.", OFFICE).corpus
    for narrowed in (replace(corpus, removed=frozenset([0])), corpus.within(["1.md"])):
        assert expanded("Who chairs the CGO?", Lexicon(narrowed, embedder)) == "Who chairs the CGO?"
