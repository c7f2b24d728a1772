from dataclasses import replace

import pytest

from hoptrail.core.deadline import Deadline
from hoptrail.retriever.candidates import Retriever
from hoptrail.retriever.chain import Chain, Step
from hoptrail.retriever.doubts import gist, hop_question
from hoptrail.retriever.question import Question

RUSALKA = "Where was the composer of the opera Rusalka born?"


def last_beam(hoptrail, question):
    *_, beam = hoptrail.loop.gather(Question(question, hoptrail.lexicon), Deadline())
    return beam


def test_the_cross_encoder_is_asked_about_the_bridge(sample):
    first, second = (step.candidate for step in last_beam(sample, RUSALKA).best.steps)
    assert hop_question(first) == RUSALKA
    assert hop_question(second) == "Where was the composer of the opera Antonín Dvořák born"


def test_the_cross_encoder_sees_the_telling_part_of_a_long_passage(over):
    sentences = ["Crates were counted on a rainy day."] * 50 + ["The lighthouse keeper is Ingrid."]
    (step,) = last_beam(over({"Depot": sentences}), "Who is the lighthouse keeper?").best.steps
    assert gist(step.candidate).endswith("keeper is Ingrid.") and len(gist(step.candidate)) < 900


def test_a_partial_answer_joins_the_next_query(sample):
    question = Question(RUSALKA, sample.lexicon)
    retriever = Retriever(question)
    chain = Chain(question).extended(Step(retriever.propose(Chain(question))[0], 1, 0))
    unaided = {candidate.match.passage.title for candidate in retriever.propose(chain)}
    aided = {c.match.passage.title: (c.via, c.query) for c in retriever.propose(chain, "Charles Babbage")}
    assert "Charles Babbage" not in unaided and aided["Charles Babbage"] == ("reader", "Charles Babbage")


def test_a_review_moves_the_chain_and_the_ranking(sample):
    beam = last_beam(sample, RUSALKA)
    composer = beam.best.matches[1]
    doubted = beam.reviewed({composer: -30})
    assert composer not in doubted.best.matches and dict(doubted.ranking())[composer] < 0.01
    assert beam.reviewed({composer: 0}).confidence == pytest.approx(beam.reviewed({}).confidence)


def test_the_reader_takes_the_loop_past_a_passage_that_has_no_answer(over):
    # The extractor's odds here are clear of the thresholds, as int8 rounds differently on each processor.
    texts = [
        "The Orbit team handles refunds.",
        "Priya Nair leads the Orbit team.",
        "The Comet team handles search.",
    ]
    hoptrail = over(dict(zip("123", texts, strict=True)))
    unread = hoptrail.with_loop(replace(hoptrail.loop, reader=None))
    hops = [h.search("Who leads the team that handles refunds?").hops for h in (unread, hoptrail)]
    assert hops == [1, 2] and hoptrail.search("Which team handles refunds?").hops == 1


def test_of_close_chains_the_reader_picks_the_one_that_ends_in_an_answer(over):
    hoptrail = over(
        {
            "Glass Tide": "Glass Tide is a novel by Mira Holt.",
            "Mira Holt": "Mira Holt is a writer who was born in Bergen.",
            "Holt Prize": "The Holt Prize is named after Mira Holt.",
        }
    )
    beam = last_beam(hoptrail, "Where was the author of Glass Tide born?")
    ending_in = {c.passages[-1].title: c for c in beam.of_length(2) if c.passages[0].title == "Glass Tide"}
    close = replace(beam, complete={ending_in["Holt Prize"]: 0.4, ending_in["Mira Holt"]: 0.2})
    assert close.best is ending_in["Holt Prize"]
    assert hoptrail.loop.read_rivals(close, hoptrail.loop.reader).best is ending_in["Mira Holt"]


def test_one_passage_is_never_the_end_without_a_look_ahead(over):
    texts = ["The payments database is owned by Lena Fischer.", "Lena Fischer works on the third floor."]
    hoptrail = over(dict(zip("12", texts, strict=True)))
    unread = hoptrail.with_loop(replace(hoptrail.loop, reader=None))
    assert unread.search("Which floor does the owner of the payments database work on?").hops == 2
