import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.reader.echoes import load_echo_filter

QUESTION = "In which town was the author of the novel Glass Tide born?"
NOVEL = "Glass Tide is a novel by Mira Holt."
AUTHOR = ["Mira Holt is a Norwegian writer.", "She grew up in Bergen, her birthplace."]
ECHO = "The author of the novel Iron Harbour was born in the town of Dunwick."


@pytest.fixture(scope="module")
def shown(settings):
    return load_echo_filter(settings).without_echoes


def sentences(passage):
    return [passage.sentence(at) for at in range(len(passage.sentences))]


@given(st.permutations([*AUTHOR, ECHO]))
def test_an_echo_is_hidden_wherever_it_stands(shown, passage, order):
    novel, author = shown(QUESTION, [passage("Glass Tide", NOVEL), passage("Mira Holt", " ".join(order))])
    assert novel.text == NOVEL
    assert sentences(author) == [sentence for sentence in order if sentence != ECHO]


@pytest.mark.parametrize(
    "sentence",
    [
        "The author of the novel Glass Tide was born in the town of Bergen.",
        "Holt, the author of the novel Iron Harbour, was born in the town of Bergen.",
        "She was born in the town of Bergen.",
    ],
)
def test_a_sentence_about_what_is_asked_stays(shown, passage, sentence):
    chain = (passage("Glass Tide", NOVEL), passage("Mira Holt", f"{AUTHOR[0]} {sentence}"))
    assert shown(QUESTION, chain) == chain


@pytest.mark.parametrize(
    "sentence", ["She is based in Tromsø.", "The firm is based in Tromsø and Bergen.", "Based in Tromsø."]
)
def test_another_value_for_the_same_subject_stays(shown, passage, sentence):
    chain = (passage("Holt Shipping", f"Holt Shipping runs ferries. {sentence}"),)
    assert shown("Is Holt Shipping based in Oslo?", chain) == chain


def test_an_echo_does_not_change_the_answer(over):
    hoptrail = over({"Glass Tide": NOVEL, "Mira Holt": " ".join([*AUTHOR, ECHO])})
    assert hoptrail.ask(QUESTION, explain=False, abstain=False).answer == "Bergen"


def test_steps_after_a_hidden_echo_are_cited_where_they_stand(over, shown, passage):
    question = "How do I reset the password of the Heron server?"
    text = (
        "You reset the password of the Osprey server in Vault. To reset Heron's password:\n\n"
        "1) Stop the service.\n\n2) Run passwd."
    )
    assert "Osprey" not in shown(question, [passage("Heron", text)])[0].text
    answer = over({"Heron": text}).ask(question, explain=False, abstain=False)
    assert [text[v.start : v.end] for v in answer.values] == ["1) Stop the service.", "2) Run passwd."]
