from hypothesis import given
from hypothesis import strategies as st

from hoptrail.reader.windows import MAX_WINDOWS, windows

SENTENCES = st.lists(
    st.lists(st.sampled_from(["tide", "salt", "glass"]), min_size=1, max_size=8), min_size=1, max_size=12
)


def size(text):
    return len(text.split())


@given(st.lists(SENTENCES, min_size=1, max_size=3), st.integers(45, 80))
def test_all_of_the_text_is_in_some_window_and_every_window_fits(passage, chain, budget):
    passages = [passage(f"T{n}", [" ".join(words) + "." for words in text]) for n, text in enumerate(chain)]
    found = windows("salt?", passages, budget, size)
    assert all(size(window.text) <= budget for window in found)
    for place, one in enumerate(passages):
        shown = {at for window in found for at in range(*window.excerpts[place].span)}
        assert all(shown.issuperset(range(*span)) for span in one.sentences)


@given(st.lists(SENTENCES, min_size=1, max_size=3))
def test_a_span_of_a_window_is_placed_in_its_passage(passage, chain):
    passages = [passage(f"T{n}", [" ".join(words) + "." for words in text]) for n, text in enumerate(chain)]
    for window in windows("salt?", passages, 30, size):
        start = window.text.rindex(window.text.split()[-1])
        owner, span = window.place((start, len(window.text)))
        assert owner is passages[-1] and owner.text[slice(*span)] == window.text[start:]
        assert window.place((0, 2)) == (passages[0], None)


def test_past_the_limit_the_nearest_windows_are_read_and_that_is_said(passage, caplog):
    found = windows(
        "Who keeps bees?", [passage("T", ["Crates were counted."] * 900 + ["Ada keeps bees."])], 30, size
    )
    assert len(found) == MAX_WINDOWS and "Ada keeps bees." in found[0].text
    assert f"{MAX_WINDOWS} of" in caplog.text


def test_a_sentence_without_spaces_is_cut_to_fit(passage):
    found = windows("?", [passage("T", ["漢字" * 400])], 100, len)
    assert max(len(window.text) for window in found) <= 100
    assert {at for window in found for at in range(*window.excerpts[0].span)} == set(range(800))
