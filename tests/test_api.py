import re
import subprocess
import sys
from dataclasses import replace

import pytest

from hoptrail import Answer, HopEvent, Hoptrail, Reading
from hoptrail.api import SAMPLE_PASSAGES
from hoptrail.core.errors import DeadlineError, ModelError
from hoptrail.index.build import Builder

RUSALKA = "Where was the composer of the opera Rusalka born?"
MODEL_LIBRARIES = {"torch", "transformers", "ctranslate2", "faiss", "lightgbm", "model2vec", "tokenizers"}


class FixedReader:
    def __init__(self, reading):
        self.reading, self.titles = reading, []

    def read(self, question, passages):
        self.titles.append([passage.title for passage in passages])
        return self.reading


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stderr.split()
    )


def test_a_two_hop_question_is_answered_with_its_trail(sample):
    answer = sample.ask(RUSALKA)
    assert (answer.answer, answer.kind, answer.hops) == ("Nelahozeves", "span", 2)
    assert [(hop.title, hop.via, hop.query) for hop in answer.chain] == [
        ("Rusalka (opera)", "title", "Rusalka"),
        ("Antonín Dvořák", "mention", "Antonín Dvořák"),
    ]
    assert answer.explanation.endswith("Antonín Dvořák [1], who was born in Nelahozeves [2].")
    assert answer.triples[-1] == ("Antonín Dvořák", "was born in", "Nelahozeves")
    assert answer.explanation_kind == "abstractive" and 0.5 < answer.confidence <= 1
    assert len(answer.passages) == 5 and set(answer.timings_ms) == {"retrieve", "read", "explain"}


def test_every_sample_answer_is_consistent_and_most_are_right(sample, sample_questions):
    right = 0
    for question in sample_questions:
        answer = sample.ask(question["question"])
        right += question["answer"] in (answer.answer or "")
        texts = {hop.passage_id: hop.text for hop in answer.chain}
        assert all(texts[item.passage_id][item.start : item.end] == item.text for item in answer.evidence)
        cited = {int(number) for number in re.findall(r"\[(\d+)\]", answer.explanation)}
        assert {answer.evidence[n - 1].passage_id for n in cited} == {e.passage_id for e in answer.evidence}
    assert right >= 0.85 * len(sample_questions)


def test_an_index_on_disk_gives_what_the_corpus_in_memory_does(sample, settings, tmp_path):
    Builder(tmp_path, settings, embedder="static").build([SAMPLE_PASSAGES])
    on_disk, in_memory = Hoptrail.open(tmp_path).search(RUSALKA), sample.search(RUSALKA)
    placeless = [[replace(p, source=None) for p in (*r.chain, *r.passages)] for r in (on_disk, in_memory)]
    assert placeless[0] == placeless[1]


def test_a_corpus_of_two_passages_answers(over):
    hoptrail = over(
        {"Glass Tide": "Glass Tide is a novel by Mira Holt.", "Mira Holt": "Mira Holt was born in Bergen."}
    )
    answer = hoptrail.ask("Where was the author of Glass Tide born?")
    assert (answer.answer, answer.hops) == ("Bergen", 2)


def test_a_users_own_reader_gets_the_chain():
    reader = FixedReader(Reading("Nelahozeves", "span", 1.0))
    answer = Hoptrail.open(reader=reader).ask(RUSALKA)
    assert answer.answer == "Nelahozeves" and answer.confidence > 0.5 and len(answer.steps) == 2
    assert reader.titles[0] == ["Rusalka (opera)", "Antonín Dvořák"]


def test_an_answer_that_the_passages_lack_is_withheld_unless_asked_for():
    hoptrail = Hoptrail.open(reader=FixedReader(Reading("Atlantis", "generated", 0.9)))
    withheld = hoptrail.ask(RUSALKA)
    assert (withheld.answer, withheld.kind, withheld.confidence, withheld.hops) == (None, "none", 0, 2)
    assert hoptrail.ask(RUSALKA, abstain=False).answer == "Atlantis"


def test_each_hop_is_an_event_and_the_answer_comes_last(sample):
    *events, answer = sample.stream(RUSALKA, explain=False)
    assert all(isinstance(event, HopEvent) for event in events) and isinstance(answer, Answer)
    assert [event.hop for event in events][:2] == [1, 2] and events[-1].chain == answer.chain
    assert answer.explanation is None


def test_without_an_explanation_no_summarizer_is_loaded(tmp_path):
    hoptrail = Hoptrail.open(summarizer=tmp_path)
    answer = hoptrail.ask(RUSALKA, explain=False)
    assert (answer.answer, answer.explanation_kind, answer.triples) == ("Nelahozeves", None, ())
    with pytest.raises(ModelError):
        hoptrail.ask(RUSALKA)


def test_an_abstention_says_what_was_found_and_what_is_missing():
    answer = Hoptrail.open(reader=FixedReader(Reading(None, "none"))).ask(
        "When was Rusalka staged in Zembla?"
    )
    (closest,) = answer.evidence
    assert answer.explanation.startswith("No passage that was found mentions Zembla. The closest passage")
    assert closest.title == "Rusalka (opera)" and answer.explanation.endswith(f"“{closest.text}” [1].")
    assert answer.explanation_kind == "abstention"


def test_a_question_past_its_deadline_stops(sample):
    with pytest.raises(DeadlineError):
        sample.ask(RUSALKA, timeout=0)


def test_importing_and_asking_for_help_load_no_model_library():
    loaded = modules_after("from hoptrail.cli.main import app\napp(['--help'], standalone_mode=False)")
    assert "hoptrail.api" in loaded and not loaded & MODEL_LIBRARIES


def test_answering_does_not_import_torch():
    loaded = modules_after(f"import hoptrail\nassert hoptrail.Hoptrail.open().ask({RUSALKA!r}).answer")
    assert "ctranslate2" in loaded and not loaded & {"torch", "transformers"}
