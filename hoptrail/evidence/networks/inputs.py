"""What every network is given: frozen vectors, the trees' features, and who mentions what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from hoptrail.core.names import name_spans
from hoptrail.core.text import WORD, bare_title, term, terms
from hoptrail.evidence.features import EVIDENCE, Case, Sentence
from hoptrail.runtime.embedder import Embedder

VECTOR_SIZE = 256
SENTENCE_FEATURES = 2 * len(EVIDENCE.names) + 2
ENTITY_FEATURES = 7
MOST_SENTENCES = 200
"""Attention and the graphs cost the square of their size."""

_MOST_ENTITIES, _MOST_QUESTION_WORDS = 80, 32
_NUMBER = re.compile(r"\b\d[\d,.]*\b")


@dataclass(frozen=True)
class Inputs:
    """Each tensor's first dimension is the case. Padding is all zeros."""

    question: Tensor
    question_words: Tensor
    sentences: Tensor
    sentence_features: Tensor
    in_passage: Tensor
    """Sentence by passage."""
    entities: Tensor
    entity_features: Tensor
    mentions: Tensor
    """Entity by sentence."""
    titles: Tensor
    """Entity by the passage that it names."""
    asked: Tensor
    """Whether the question names each entity."""

    @property
    def has_sentence(self) -> Tensor:
        return self.in_passage.any(2)

    @property
    def has_entity(self) -> Tensor:
        return self.mentions.any(2) | self.titles.any(2)

    @classmethod
    def stacked(cls, cases: Sequence["Inputs"]) -> "Inputs":
        return cls(*(padded([getattr(case, field.name)[0] for case in cases]) for field in fields(cls)))


def padded(tensors: Sequence[Tensor]) -> Tensor:
    whole = torch.zeros(len(tensors), *map(max, zip(*(tensor.shape for tensor in tensors), strict=True)))
    for place, tensor in enumerate(tensors):
        whole[(place, *map(slice, tensor.shape))] = tensor
    return whole


def seen_sentences(case: Case) -> list[Sentence]:
    return [s for sentences in case.sentences for s in sentences[: MOST_SENTENCES // len(case.sentences)]]


def entity_names(case: Case, candidates: Sequence[str] = ()) -> list[str]:
    """The candidates, then the titles, names and numbers."""
    texts = [sentence.text for sentence in seen_sentences(case)]
    names = [text[start:end] for text in texts for start, end in name_spans(text)]
    found = [*(bare_title(p.title) for p in case.passages), *names, *_NUMBER.findall(" ".join(texts))]
    distinct = {_phrase(name): name for name in found if terms(name)}
    others = [name for key, name in distinct.items() if key not in set(map(_phrase, candidates))]
    return [*candidates, *others[:_MOST_ENTITIES]] or [""]


def inputs(case: Case, names: Sequence[str], embedder: Embedder) -> Inputs:
    seen, question = seen_sentences(case), embedder.embed([" ".join(case.words)])[0]
    rows = [embedder.row(word) for word in case.words if term(word)][:_MOST_QUESTION_WORDS]
    words = embedder.word_vectors[rows or [-1]]
    vectors = embedder.embed([sentence.text for sentence in seen])
    features = np.vstack([EVIDENCE.matrix([s for s in seen if s.siblings is own]) for own in case.sentences])
    scaled = np.nan_to_num(np.sign(features) * np.log1p(np.abs(features)))
    nearness = [vectors @ question, [_nearness(s, words, embedder) for s in seen]]

    keys, said = list(map(_phrase, names)), [_phrase(sentence.text) for sentence in seen]
    in_passage = np.array([[s.siblings is own for own in case.sentences] for s in seen])
    mentions = np.array([[bool(key.strip()) and key in text for text in said] for key in keys])
    titled = [_phrase(bare_title(passage.title)) for passage in case.passages]
    titles = np.array([[bool(key.strip()) and key == title for title in titled] for key in keys])
    asked = np.array([np.mean([t in case.terms for t in key.split()] or [False]) for key in keys])
    entities = embedder.embed(names)
    entity_features = [
        asked,
        titles.any(1),
        np.log1p(mentions.sum(1)),
        (mentions @ in_passage).sum(1) > 1,
        [any(map(str.isdigit, name)) for name in names],
        np.log1p([len(WORD.findall(name)) for name in names]),
        entities @ question,
    ]
    arrays: list[ArrayLike] = [
        *(question, words, vectors, np.column_stack([scaled, np.isnan(features), *nearness]), in_passage),
        *(entities, np.column_stack(entity_features), mentions, titles, asked == 1),
    ]
    return Inputs(*(torch.tensor(np.asarray(array, dtype=np.float32))[None] for array in arrays))


def _phrase(text: str) -> str:
    return f" {' '.join(terms(text))} "


def _nearness(sentence: Sentence, question_words: np.ndarray, embedder: Embedder) -> float:
    """How near it comes to each word of the question, on average."""
    own = embedder.word_vectors[[embedder.row(word) for word in WORD.findall(sentence.text)] or [-1]]
    return float((own @ question_words.T).max(0).mean())
