from hypothesis import given
from hypothesis import strategies as st

from hoptrail.index.documents import WHOLE_PARAGRAPH_CHARS, Document


def sentences_of(passage):
    return [passage.sentence(index) for index in range(len(passage.sentences))]


def test_listed_sentences_keep_their_numbers(passage):
    listed = ["One. Still one.", " Two.", "", "Four."]
    made = passage("T", listed)
    assert made.text == "One. Still one. Two. Four."
    assert sentences_of(made) == ["One. Still one.", "Two.", "", "Four."]


def test_an_id_depends_on_the_document_and_the_words(passage):
    assert passage("T", "Some words.").id == "4eb62227146b8057"
    assert len({passage(title, text).id for title in "AB" for text in ("One.", "Two.")}) == 4


def test_a_long_article_is_cut_at_paragraphs_and_a_heading_stays_with_its_text():
    paragraph = "The river runs north through the hills. " * 15
    passages = list(Document.of("T", f"{paragraph}\n\nHistory\n\n{paragraph}x").passages())
    assert [p.text[:7] for p in passages] == ["The riv", "History"]


@given(
    st.lists(st.sampled_from(["Word one. ", "word " * 300, "x" * 2500, "\n\n", "\n", "End. "]), max_size=12)
)
def test_cutting_loses_no_text_and_bounds_every_passage(pieces):
    text = "".join(pieces)
    passages = list(Document.of("T", text).passages())
    assert "".join("".join(p.text for p in passages).split()) == "".join(text.split())
    assert all(len(p.text) <= WHOLE_PARAGRAPH_CHARS and p.sentences for p in passages)
