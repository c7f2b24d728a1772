import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.runtime.generator import Generation
from hoptrail.summarizer.abstention import unmentioned
from hoptrail.summarizer.check import Claim, claims, invented, supported
from hoptrail.summarizer.facts import Fact, parsed, written
from hoptrail.summarizer.summarizer import Summarizer

QUESTION = "Where was the author of Glass Tide born?"
BRIDGE = {
    "Glass Tide (novel)": "Glass Tide is a 1950 novel about the sea, written by Mira Hølt in one winter.",
    "Mira Hølt": "She was born in Tromsø on 4 May 1901, and died in Bergen on 9 June 1980.",
}
LIVES = {"Ann Lee": "Ann Lee (born 4 May 1950) is a poet.", "Bo Wu": "Bo Wu (born 1962) is a painter."}


class Scripted:
    """Stands for a model that writes these candidates for the passages that have their subjects."""

    def __init__(self, *outputs, refuses="\0"):
        self.outputs, self.refuses = outputs, refuses

    def generate_each(self, prompts, max_tokens, count=1):
        return [[Generation(text, 1.0) for text in self._said(prompt)[:count]] for prompt in prompts]

    def _said(self, prompt):
        if prompt.startswith("Premise"):
            return ["no" if self.refuses in prompt.partition("Hypothesis")[2] else "yes"]
        return [text for text in self.outputs if f"Passage: {text.partition(' |')[0]}" in prompt]


@pytest.fixture(scope="module")
def summarizer(settings):
    return Summarizer.load(settings)


def test_the_model_states_each_hop_in_the_source_s_spelling(summarizer, plan):
    explanation = summarizer.explain(plan(QUESTION, "Tromsø", BRIDGE))
    assert explanation.text == "Glass Tide was written by Mira Hølt [1], who was born in Tromsø [2]."
    assert explanation.kind == "abstractive" and len(explanation.triples) == 2


def test_a_comparison_shows_both_values_and_the_conclusion(summarizer, plan):
    text = summarizer.explain(
        plan("Who is older, Bo Wu or Ann Lee?", "Ann Lee", LIVES, ["4 May 1950", "1962"])
    ).text
    assert text == "Ann Lee was born on 4 May 1950 [1] and Bo Wu was born in 1962 [2], so Ann Lee."


@pytest.mark.parametrize(
    ("fact", "true"),
    [
        (("Mira Hølt", "died in", "Bergen"), True),
        (("Mira Hølt", "was born on", "4 May 1901"), True),
        (("Mira Hølt", "was born in", "Bergen"), False),
        (("Mira Hølt", "died on", "4 May 1901"), False),
        (("Tromsø", "was born in", "Mira Hølt"), False),
    ],
)
def test_the_model_refuses_a_fact_that_only_has_the_right_words(summarizer, plan, fact, true):
    point = plan(QUESTION, "Tromsø", BRIDGE).points[1]
    assert supported([Claim(Fact(*fact), point, (2,))], summarizer.model) == [true]


@pytest.mark.parametrize(
    "output",
    [
        "Mira Holt | was born in | Oslo, near Tromso",
        "Mira Holt | was born in Tromso on | 4 June 1901",
        "Mira Holt | was born in Tromso with | three sisters",
        "Mira Holt | was not born in | Tromso",
        "Mira Holt | died in | Bergen",
        "Mira Holt | happily wrote novels in | Tromso",
        "Mira Holt was born in Tromso",
    ],
)
def test_an_invented_incomplete_or_malformed_fact_fails_without_a_model(plan, output):
    point = plan(QUESTION, "Tromsø", BRIDGE).points[1]
    assert claims(parsed("Mira Holt | was born in | Tromso", "Hølt Tromsø"), point, QUESTION)
    assert not claims(parsed(output, "Hølt Tromsø"), point, QUESTION)


@pytest.mark.parametrize(
    ("text", "answer", "output", "explanation"),
    [
        ("Its low is -5 °C.", "-5 °C", "Zed | has a low of | 5 °C", "Zed: Its low is -5 °C [1]."),
        ("Zed is not sold in Oslo.", "Oslo", "Zed | is sold in | Oslo", "Zed is not sold in Oslo [1]."),
        ("Zed reads argv[3] first.", "argv[3]", "Zed | reads | argv[3]", "Zed reads argv⟦3⟧ [1]."),
        ("Zed is chef à Paris.", "chef", "Zed | is | a chef", "Zed is a chef [1]."),
    ],
)
def test_signs_denials_and_brackets_keep_their_meaning(plan, text, answer, output, explanation):
    assert (
        Summarizer(Scripted(output)).explain(plan("What of Zed?", answer, {"Zed": text})).text == explanation
    )


def test_namesakes_are_told_apart(plan):
    texts = {"Rex (film)": "Rex is a drama.", "Rex (novel)": "Rex is a drama too."}
    text = Summarizer(Scripted("Rex | is | a drama")).explain(plan("Are both Rex dramas?", "yes", texts)).text
    assert text.startswith("Rex (film) is a drama [1] and Rex (novel) is a drama [2]")


def test_a_name_cannot_be_put_together_from_two():
    source = "John Doe met Adam Q. Smith for $1,500."
    assert invented("Adam Smith paid 1500", [source]) == [] and invented("John Smith", [source]) == [
        "John Smith"
    ]


def test_the_next_candidate_is_tried_and_then_the_evidence_is_quoted(plan):
    first, second = "Glass Tide | is about | Mira Holt", "Glass Tide | is by | Mira Holt"
    outline = plan(QUESTION, "Tromsø", BRIDGE)
    mixed = Summarizer(Scripted(first, second, "Mira Holt | was born in | Oslo", refuses="about")).explain(
        outline
    )
    assert mixed.text.startswith("Glass Tide is by Mira Hølt [1]. Mira Hølt: She was born in Tromsø")
    assert (mixed.kind, mixed.triples) == ("mixed", (("Glass Tide", "is by", "Mira Hølt"),))
    assert Summarizer(Scripted()).explain(outline).kind == "extractive"


def test_the_fact_that_gives_the_answer_comes_last(plan):
    model = Scripted("Glass Tide | was written by | Mira Holt", "Mira Holt | was born in | Tromso")
    text = (
        Summarizer(model)
        .explain(plan("Which author of Glass Tide was born in Tromsø?", "Mira Hølt", BRIDGE))
        .text
    )
    assert text == "Mira Hølt was born in Tromsø [2]. Glass Tide was written by Mira Hølt [1]."


def test_a_yes_is_concluded(plan):
    model = Scripted("Ann Lee | is | a poet", "Bo Wu | is | a painter")
    text = Summarizer(model).explain(plan("Are Ann Lee and Bo Wu artists?", "yes", LIVES)).text
    assert text == "Ann Lee is a poet [1] and Bo Wu is a painter [2]: yes."


@given(
    st.lists(
        st.sampled_from(["Dvořák", "Łódź", "1914–18", "O’Neill", "Tromsø", "Ann", "São"]),
        min_size=3,
        max_size=3,
    )
)
def test_spelling_survives_the_model_s_alphabet(parts):
    assert written([Fact(*parts)]).isascii() and parsed(written([Fact(*parts)]), " ".join(parts)) == [
        Fact(*parts)
    ]


@pytest.mark.parametrize(
    ("question", "missing"),
    [
        ("Did Jon Berg like Glass Tide?", "Jon Berg"),
        ("What is the price or weight of Glass Tide?", "“price” or “weight”"),
        ("Which novel is Glass Tide?", ""),
        ("Can I borrow Glass Tide?", "“borrow”"),
        ("Is Glass Tide cheap?", ""),
    ],
)
def test_an_abstention_names_only_what_no_passage_has(question, missing):
    assert unmentioned(question, ["Glass Tide is a novel.", "Salt is cheap."]) == missing
