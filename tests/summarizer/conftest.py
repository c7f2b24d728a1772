import pytest

from hoptrail.core.answer import Evidence, Value
from hoptrail.summarizer.outline import outline


@pytest.fixture(scope="session")
def plan(passage):
    """An outline in which every sentence of the texts is evidence. `values` has one for each text."""

    def make(question, answer, texts, values=()):
        passages = [passage(title, text) for title, text in texts.items()]
        evidence = [
            Evidence(p.id, p.title, at, p.sentence(at), *span, None, None, None)
            for p in passages
            for at, span in enumerate(p.sentences)
        ]
        given = [Value("", "", text, p.id, 0, 0) for p, text in zip(passages, values, strict=False)]
        return outline(question, answer, passages, evidence, given)

    return make
