"""Each form of question and of answer, from Python."""

import pytest

from hoptrail import HoptrailError, Reading
from hoptrail.question.answer_type import is_plural
from hoptrail.reader.choices import named_choice
from hoptrail.reader.shaping import with_whole_date

RUSALKA = "Where was the composer of the opera Rusalka born?"
NOTES = [
    "The Orbit team owns the billing service.",
    "Priya Nair leads the Orbit team. She joined in 2019.",
    "The Comet team owns search.",
]


def test_an_answer_comes_with_its_steps(sample):
    answer = sample.ask(RUSALKA)
    assert [(step.question, step.answer) for step in answer.steps] == [
        ("Who is the composer of the opera Rusalka?", "Antonín Dvořák"),
        ("Where was Antonín Dvořák born?", "Nelahozeves"),
    ]
    assert [step.passage_id for step in answer.steps] == [hop.passage_id for hop in answer.chain]


def test_a_computed_answer_shows_and_cites_its_values(sample):
    answer = sample.ask("Who was born last: Bedřich Smetana, Leoš Janáček or Antonín Dvořák?")
    assert (answer.answer, answer.kind) == ("Leoš Janáček", "computed")
    assert [value.text for value in answer.values] == ["2 March 1824", "3 July 1854", "8 September 1841"]
    assert all(value.text in answer.explanation for value in answer.values)


def test_a_choice_is_returned_as_it_was_given(sample):
    answer = sample.ask(RUSALKA, choices=["Prague", "the village of NELAHOZEVES", "Vienna"])
    assert (answer.answer, answer.kind) == ("the village of NELAHOZEVES", "choice") and answer.evidence


@pytest.mark.parametrize(
    ("said", "choices", "chosen"),
    [
        ("1,500", ["500", "1500"], "1500"),
        ("New York City", ["York", "New York"], "New York"),
        ("yes", ["False", "True"], "True"),
        ("3.5", ["5", "3.7"], None),
        ("-5", ["5", "10"], None),
        ("not guilty", ["guilty", "innocent"], None),
        ("World War I", ["World War II", "Cold War"], None),
    ],
)
def test_a_choice_that_is_only_like_the_answer_is_not_taken_for_it(said, choices, chosen):
    assert named_choice(said, choices) == chosen


def test_only_a_plural_question_wants_a_list():
    several = [
        "Which rivers feed the lake?",
        "Who were the founders?",
        "What films did she direct?",
        "List them.",
    ]
    one = [
        "What sports team did he join?",
        "Which species is largest?",
        "What causes malaria?",
        "Who was it?",
    ]
    assert [question for question in several + one if is_plural(question)] == several


def test_choices_that_the_passages_lack_give_no_answer_unless_one_is_demanded(sample):
    assert sample.ask(RUSALKA, choices=["Oslo", "Lima"]).answer is None
    forced = sample.ask(RUSALKA, choices=["Oslo", "Lima"], abstain=False)
    assert forced.answer in ("Oslo", "Lima") and forced.confidence is None


@pytest.mark.parametrize(
    ("cloze", "filling"),
    [
        ("The composer of the opera Rusalka was born in ___.", "Nelahozeves"),
        ("_____ painted The Two Fridas.", "Frida Kahlo"),
        ("The ship Endurance sank in the ___ Sea.", "Weddell"),
    ],
)
def test_a_blank_is_filled(sample, cloze, filling):
    answer = sample.ask(cloze)
    assert (answer.question, answer.answer) == (cloze, filling)
    assert sample.search(cloze).chain[0] == answer.chain[0]


def test_own_passages_are_searched_instead_of_the_corpus(sample):
    answer = sample.ask("Who leads the team that owns billing?", passages=NOTES)
    assert answer.answer == "Priya Nair" and {item.source for item in answer.evidence} == {
        "passage 1",
        "passage 2",
    }
    assert sample.ask(RUSALKA, passages=NOTES).answer is None


def test_an_earlier_answer_object_is_a_history(sample):
    answer = sample.ask("Where was he born?", history=[sample.ask("Who composed the opera Rusalka?")])
    assert (answer.read_as, answer.answer) == ("Where was Antonín Dvořák born?", "Nelahozeves")


def test_a_year_becomes_its_day_only_if_it_can_be_no_other(passage):
    born = passage("Mira", "She was born on 3 May 1990.")
    year, founded = Reading("1990", "span"), passage("Acme", "Acme was founded in 1990.")
    assert [with_whole_date(year, chain).text for chain in ([born], [founded, born])] == [
        "3 May 1990",
        "1990",
    ]


def test_a_why_gets_a_sentence(sample):
    reason = "The launch slipped to May because the supplier missed a delivery."
    assert sample.ask("Why did the launch slip?", passages=[f"{reason} Nobody was blamed."]).answer == reason


def test_a_list_is_gathered_from_several_sentences(sample):
    text = "It is fed by the Vesna River. The Tarn River also feeds it. Its outlet is the Mole River."
    answer = sample.ask("Which rivers feed Lake Orin?", passages=[{"title": "Lake Orin", "text": text}])
    assert answer.answer.replace("the ", "") == "Vesna River and Tarn River"
    assert (answer.kind, len(answer.items)) == ("list", 2)
    assert {0, 1} <= {item.sentence for item in answer.evidence}


@pytest.mark.parametrize(
    "question",
    [
        "Who wrote the novel Moby-Dick?",
        "What is the capital of Australia?",
        "Who was the wife of Bedřich Smetana?",
    ],
)
def test_what_the_corpus_lacks_is_not_answered_from_memory(sample, question):
    answer = sample.ask(question)
    assert (answer.answer, answer.kind, answer.confidence) == (None, "none", 0)
    assert len(answer.evidence) == 1 and "The closest passage" in answer.explanation


@pytest.mark.parametrize(
    "question",
    ["What was Ada Lovelace's favourite colour?", "What was the shoe size of the composer of Rusalka?"],
)
def test_a_fact_that_the_right_passage_lacks_is_not_made_up(sample, question):
    answer = sample.ask(question, explain=False)
    assert answer.answer is None


@pytest.mark.parametrize(
    ("question", "other"),
    [
        ("When did the translator of Anne of Green Gables die?", "Lucy Maud Montgomery"),
        ("Where was the librettist of Rusalka born?", "Antonín Dvořák"),
        ("What is the nationality of the editor of Seven Samurai?", "Akira Kurosawa"),
        ("Where was the editor of Seven Samurai born?", "Akira Kurosawa"),
    ],
)
def test_one_person_is_not_taken_for_the_holder_of_another_role(sample, question, other):
    answer = sample.ask(question, explain=False)
    assert other in [hop.title for hop in answer.chain] and (answer.answer, answer.steps) == (None, ())


@pytest.mark.parametrize(
    "question", ["Where did the composer of Rusalka die?", "Who was the mother of the composer of Rusalka?"]
)
def test_a_fact_of_another_sort_does_not_stand_in_for_a_missing_one(sample, question):
    assert sample.ask(question, explain=False).answer is None


def test_without_the_last_passage_the_trail_still_shows_how_far_it_got(sample):
    others = [passage for passage in sample.corpus.passages if "Nelahozeves" not in passage.text]
    answer = sample.ask(RUSALKA, passages=others)
    assert answer.answer is None and "Rusalka (opera)" in [hop.title for hop in answer.chain]
    assert sample.ask(RUSALKA, passages=others, abstain=False).confidence < 0.5


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"choices": "Prague"}, "choices"),
        ({"choices": ["Prague", " "]}, "choices.1"),
        ({"choices": ["a"] * 101}, "at most 100"),
        ({"passages": []}, "passages"),
        ({"passages": "some text"}, "passages"),
        ({"passages": [" "]}, "no text"),
        ({"passages": ["x" * 150_000] * 2}, "200,000 characters"),
        ({"passages": ["\ud800"]}, "passages.0"),
        ({"history": [{"answer": "Oslo"}]}, "history.0.question"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_form_is_refused_with_its_cause(sample, form, cause):
    with pytest.raises(HoptrailError, match=cause):
        sample.ask(RUSALKA, **form)
