import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.core.text import words
from hoptrail.reader.clauses import clause_spans
from hoptrail.reader.condenser import load_condenser
from hoptrail.reader.generative import as_reading

NOVEL = (
    "Glass Tide (Norwegian: Glassflo) is a novel by Mira Holt, which was printed on cream paper and bound in "
    "green cloth. The cover shows a lighthouse at dusk. Libraries shelve it among the sea stories, and many "
    "schools have sets of it. A radio play followed, and was later issued on tape."
)
AUTHOR = (
    "Mira Holt (3 May 1901 – 9 June 1980) was a Norwegian novelist, who kept bees and grew roses behind her "
    "house. She studied law at the University of Bergen. Her letters fill eleven boxes, and are seldom read. "
    "A ferry and a small street carry her name, and a bust stands by the harbour."
)
TEXT = st.lists(st.sampled_from([*"(),;", " (", ") ", ", ", " and ", " ", "ann bo cy di", "Ø", "1999"])).map(
    "".join
)


@pytest.fixture
def condensed(settings):
    return load_condenser(settings).condensed


@pytest.fixture
def chain(passage):
    return [passage("Glass Tide", NOVEL), passage("Mira Holt", AUTHOR)]


def parts(sentence):
    return [sentence[start:end] for start, end in clause_spans(sentence)]


def test_a_sentence_parts_at_asides_and_clauses_but_not_within_a_place_or_a_date():
    assert parts("Ann (née Lee) was born in Topeka, Kansas, and died on May 1, 1990.") == [
        "Ann",
        " (née Lee)",
        " was born in Topeka, Kansas",
        ", and died on May 1, 1990.",
    ]


@given(TEXT)
def test_clauses_lose_nothing(sentence):
    assert "".join(parts(sentence)) == sentence and all(parts(sentence))


@pytest.mark.parametrize(
    ("question", "needed"),
    [
        ("Where did the author of Glass Tide study law?", "University of Bergen"),
        ("When was the novelist of Glass Tide born?", "3 May 1901"),
    ],
)
def test_the_bridge_and_the_answer_stay_and_much_else_goes(condensed, chain, question, needed):
    novel, author = condensed(question, chain)
    assert "by Mira Holt" in novel.text and needed in author.text
    assert len(novel.text + author.text) < 0.7 * len(NOVEL + AUTHOR)


def test_a_denial_stays_with_its_sentence(condensed, passage):
    text = AUTHOR.replace("of Bergen.", "of Bergen (some say; she never did).")
    chain = [passage("Glass Tide", NOVEL), passage("Mira Holt", text)]
    assert "never" in condensed("Where did the author of Glass Tide study law?", chain)[1].text


def test_a_sentence_that_takes_the_answer_back_stays(condensed, passage):
    text = AUTHOR.replace("of Bergen.", "of Bergen. That is not true, say others.")
    chain = [passage("Glass Tide", NOVEL), passage("Mira Holt", text)]
    assert "not true" in condensed("Where did the author of Glass Tide study law?", chain)[1].text


@pytest.mark.parametrize(
    ("title", "text", "kept"),
    [
        ("Emma (1996 film)", "Emma is a comedy by Ann Lee.", True),
        ("Emma (1996 film)", "Emma is a 1996 film by Ann Lee.", False),
        ("Plan A", "This plan has a limit.", True),
        ("Otter", "Heron, which replaced Otter, is run by Bo.", True),
        ("Ann Lee", "Ann Mary Lee is a director.", False),
    ],
)
def test_a_title_goes_only_if_the_text_says_as_much(condensed, passage, title, text, kept):
    assert bool(condensed("What is it?", [passage(title, text)])[0].title) == kept


@pytest.mark.parametrize("question", ["How was Glass Tide broadcast?", "Which insects did Mira Holt tend?"])
def test_a_question_in_other_words_than_the_text_is_given_all_of_it(condensed, chain, question):
    assert condensed(question, chain) == chain


def test_a_short_chain_stays_whole_and_keeps_a_title_that_its_text_lacks(condensed, passage):
    chain = [passage("Staff", "Name: Bo Lund; Desk: 12 (by the window)"), passage("Oslo", "Oslo is cold.")]
    assert [p.titled_text for p in condensed("Which desk has Bo Lund?", chain)] == [
        "Staff: Name: Bo Lund; Desk: 12 (by the window)",
        "Oslo is cold.",
    ]


@given(texts=st.lists(TEXT.map(lambda text: f"Ann {text}"), min_size=1, max_size=3))
def test_every_passage_keeps_some_of_its_words_and_gains_none(settings, passage, texts):
    chain = [passage(f"T{at}", text * 3) for at, text in enumerate(texts)]
    for whole, brief in zip(chain, load_condenser(settings).condensed("Who is Ann?", chain), strict=True):
        left = iter(words(whole.text))
        assert brief.text and all(word in left for word in words(brief.text))
        assert " ".join(map(brief.sentence, range(len(brief.sentences)))) == brief.text


def test_an_answer_is_a_span_only_if_the_whole_passage_has_it(passage):
    reading = as_reading("Ann Lee", 1, [passage("", "The prize went to Ann (born Bo) Lee.")])
    assert (reading.text, reading.kind) == ("Ann Lee", "generated")
