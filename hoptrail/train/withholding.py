"""Questions without an answer, made from questions with one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from hoptrail.core.passage import Passage
from hoptrail.core.subjects import mentions
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document, Section
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question


def without_passages(question: Question, sources: Iterable[str]) -> Question:
    """The same question, put to its corpus less the passages from these sources."""
    lexicon, numbers = question.lexicon, _numbers_by_source(question.lexicon.corpus)
    removed = lexicon.corpus.removed.union(*(numbers.get(source, ()) for source in sources))
    return Question(
        question.text, Lexicon(replace(lexicon.corpus, removed=removed), lexicon.embedder, lexicon.encoder)
    )


def without_sentences(question: Question, passages: Iterable[Passage], answer: str) -> Question | None:
    """The same question, put to the passages less the sentences that have the answer."""
    documents, cut = [], False
    for passage in passages:
        sentences = list(map(passage.sentence, range(len(passage.sentences))))
        kept = tuple(sentence for sentence in sentences if not any(mentions(answer, sentence)))
        cut |= len(kept) < len(sentences)
        if any(map(str.strip, kept)) and not any(mentions(answer, passage.title)):
            documents.append(Document(passage.id, passage.title, (Section(kept),)))
    if not (cut and documents) or answer in ("yes", "no") or any(mentions(answer, question.text)):
        return None
    embedder = question.lexicon.embedder
    return Question(question.text, Lexicon(Corpus.in_memory(documents, embedder), embedder))


@lru_cache(32)
def _numbers_by_source(corpus: Corpus) -> dict[str | None, list[int]]:
    numbers = defaultdict(list)
    for number, passage in enumerate(corpus.passages):
        numbers[passage.source].append(number)
    return numbers
