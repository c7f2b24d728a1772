"""Fitting the model that finds echoes, on gold chains to which a question about other names is added."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage
from hoptrail.core.phrasing import AUXILIARY, QUESTION_WORD
from hoptrail.core.settings import Settings
from hoptrail.core.text import WORD, term
from hoptrail.eval.examples import Example
from hoptrail.index.documents import Document
from hoptrail.reader.echoes import ECHO, ECHO_WEIGHTS, suspects
from hoptrail.runtime.threads import model_threads
from hoptrail.train.table import Table

# Every other feature can only count for an echo.
_DIRECTIONS = {"known_names": -1, "names_subject": -1, "name_count": 0}
_OPTIONS = {
    "num_iterations": 150,
    "learning_rate": 0.08,
    "num_leaves": 12,
    "min_data_in_leaf": 20,
    "lambda_l2": 5,
    "monotone_constraints": [_DIRECTIONS.get(name, 1) for name in ECHO.names],
}
_ASKING = re.compile(rf"\b{QUESTION_WORD}(?: many| much)?(?: {AUXILIARY}\b)?", re.IGNORECASE)
_MOST_WORDS_LOST, _MOST_WORDS_ADDED = 0.3, 8


def fit_echoes(examples: Sequence[Example], settings: Settings, seed: int, out: Path) -> None:
    table = Table.joined(echo_tables(examples, random.Random(seed)))
    table.fit(_OPTIONS, seed, model_threads(settings)).save(out / ECHO_WEIGHTS)


def echo_tables(examples: Sequence[Example], chance: random.Random) -> Iterator[Table]:
    """Label each added sentence as an echo, and the chain's own as none."""
    chains = [(example.question, chain) for example in examples if (chain := _chain(example))]
    for question, chain in chains:
        echo = _echo(question, chance.choice(chance.choice(chains)[1]).text, chance)
        host = chance.choice(chain)
        found = suspects(question, [_with_sentence(p, echo) if p is host else p for p in chain])
        yield Table.of(ECHO.names, [ECHO.matrix(found)], [s.sentence.text == echo for s in found], fold=0)


def _chain(example: Example) -> list[Passage]:
    quoted = (passage for text in example.evidence for passage in Document.of("", text).passages())
    return example.gold_passages or list(quoted)


def _with_sentence(passage: Passage, sentence: str) -> Passage:
    text = f"{passage.text} {sentence}"
    return replace(passage, text=text, sentences=(*passage.sentences, (len(passage.text) + 1, len(text))))


def _echo(question: str, donor: str, chance: random.Random) -> str:
    """Put the question as a loose statement, with names and some more words from an unrelated text."""
    others = [donor[start:end] for start, end in name_spans(donor) if start] or [donor.partition(" ")[0]]
    text = question.rstrip(" ?")
    for name in sorted((question[slice(*span)] for span in name_spans(question)), key=len, reverse=True):
        text = text.replace(name, chance.choice(others))
    answer = chance.choice(others)
    if chance.random() < 0.5:
        text = _ASKING.sub(lambda _: answer, text, count=1)
    else:
        text = f"{_ASKING.sub('', text, count=1)} {answer}"
    loss = chance.uniform(0, _MOST_WORDS_LOST)
    filler = [word for word in WORD.findall(donor) if word.islower() and term(word)]
    kept = [word for word in text.split() if not word.islower() or chance.random() > loss]
    added = chance.sample(filler, min(len(filler), chance.randint(0, _MOST_WORDS_ADDED)))
    return " ".join([*kept, *added]) + "."
