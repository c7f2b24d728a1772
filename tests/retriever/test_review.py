import pytest

from hoptrail.core.deadline import Deadline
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


def test_a_review_moves_the_chain_and_the_ranking(sample):
    beam = last_beam(sample, RUSALKA)
    composer = beam.best.matches[1]
    doubted = beam.reviewed({composer: -30})
    assert composer not in doubted.best.matches and dict(doubted.ranking)[composer] < 0.01
    assert beam.reviewed({composer: 0}).confidence == pytest.approx(beam.reviewed({}).confidence)


def test_one_passage_is_never_the_end_without_a_look_ahead(over):
    texts = ["The payments database is owned by Lena Fischer.", "Lena Fischer works on the third floor."]
    hoptrail = over(dict(zip("12", texts, strict=True)))
    assert hoptrail.search("Which floor does the owner of the payments database work on?").hops == 2
