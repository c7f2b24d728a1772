import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.core.phrasing import as_inverted
from hoptrail.question.answer_type import AnswerType, answer_type
from hoptrail.reader.yes_or_no import YesNoProbabilities, of_all, yes_no_probabilities

NOTES = {
    "Mira Holt": "Mira Holt is a writer. She keeps bees. She was born in Tromsø and studied at Leeds.",
    "Gifts": "Gifts from suppliers must be declared in the register. Cash may never be accepted.",
    "Working hours": "The working week is 37 hours. You may work from home for up to three days a week.",
}
YES, NO, UNSTATED = (
    YesNoProbabilities(0.8, 0.1, 0.1),
    YesNoProbabilities(0.1, 0.8, 0.1),
    YesNoProbabilities(0.3, 0.1, 0.6),
)


@pytest.mark.parametrize(
    "question",
    [
        "May I work alone?",
        "Must a near miss be reported?",
        "I work part time. Do I get leave?",
        "Does the city where Holt lives have a port?",
        "Is the firm that owns the ship on which Holt sailed still trading?",
        "Can you tell me whether Holt keeps bees?",
        "Is Holt a writer or not?",
        "Will HR pay for my taxi?",
        "Can't I work from home?",
        "Was Doctor Who made by the BBC?",
        "Are Holt and Wu both people who write books?",
    ],
)
def test_these_ask_for_a_yes_or_no(question):
    assert answer_type(question) is AnswerType.YES_OR_NO


@pytest.mark.parametrize(
    "question",
    [
        "Can you tell me the author of Glass Tide?",
        "Do you know where Holt was born?",
        "Will Smith's first film?",
        "May 1968 protests",
        "Do Re Mi was released in which year?",
        "Is Holt a writer or a painter?",
        "Is Holt a writer? Where was she born?",
        "Acme Inc. is based in this city.",
        "Am I paid weekly or monthly?",
        "I am travelling. Should I take the train or the plane?",
        "Can you describe the refund policy?",
        "Does anybody know the wifi password?",
        "May I ask when the office opens?",
        "Does the handbook say who approves my leave?",
        "Must Love Dogs is a film by which American director?",
    ],
)
def test_these_only_open_like_one(question):
    assert answer_type(question) is not AnswerType.YES_OR_NO


def test_a_negated_question_asks_the_same():
    assert as_inverted("Isn't Holt a writer?").text == "Is Holt a writer?"


@pytest.mark.parametrize(
    ("question", "answer", "quoted"),
    [
        ("Did Mira Holt study in Leeds?", "yes", "studied at Leeds"),
        ("Was Mira Holt born in Oslo?", "no", "born in Tromsø"),
        ("Can I accept cash from a supplier?", "no", "Cash may never be accepted"),
        ("Can I work from home?", "yes", "up to three days a week"),
    ],
)
def test_a_claim_is_answered_from_the_sentence_that_settles_it(over, question, answer, quoted):
    found = over(NOTES).ask(question)
    assert (found.answer, found.kind) == (answer, "yes_no")
    assert quoted in found.explanation and any(quoted in item.text for item in found.evidence)


@pytest.mark.parametrize("question", ["Is Mira Holt married?", "was napoleon born in corsica"])
def test_silence_is_not_a_no(over, question):
    assert over(NOTES).ask(question, explain=False).answer is None
    assert over(NOTES).ask(question, explain=False, abstain=False).answer in ("yes", "no")


def test_the_end_of_a_very_long_passage_can_settle_it(readers, passage):
    filler = [f"Crate {number} was counted on a rainy day." for number in range(150)]
    long = passage("Depot", [*filler, "The lighthouse keeper is called Ingrid Solberg."])
    judged = yes_no_probabilities(
        "Is the lighthouse keeper called Ingrid Solberg?", [long], readers.main.generator
    )
    assert judged.reading.text == "yes" and judged.unstated < 0.2


@given(st.lists(st.sampled_from([YES, NO, UNSTATED]), min_size=1))
def test_one_no_settles_it_and_a_yes_takes_all(each):
    assert of_all(each) == (NO if NO in each else UNSTATED if UNSTATED in each else YES)
