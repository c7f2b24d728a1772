"""Reading with Flan-T5."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.settings import SCOUT, Settings
from hoptrail.core.text import terms, words
from hoptrail.reader.spans import snap
from hoptrail.runtime.generator import Generator, load_generator

# Attention costs the square of the length, and Flan-T5 reads little better past this.
PASSAGE_TOKENS = 900
_ANSWER_TOKENS = 48
_PIECE_CHARS = 400


@dataclass(frozen=True)
class GenerativeReader:
    generator: Generator

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        context = "\n\n".join(self._fitted(question, passages))
        generation = self.generator.generate(f"{context}\n\nQ: {question}\nA:", _ANSWER_TOKENS)
        said = words(generation.text)
        if said in (["yes"], ["no"]):
            return Reading(said[0], "yes_no", generation.probability)
        if said in ([], ["unanswerable"]):
            return Reading(None, "none", 0.0)
        span = snap(
            generation.text, [text for passage in passages for text in (passage.text, passage.heading)]
        )
        return Reading(span or generation.text, "span" if span else "generated", generation.probability)

    def _fitted(self, question: str, passages: Sequence[Passage]) -> Iterator[str]:
        """The passages whole if they fit. Otherwise the longest keep their most relevant sentences."""
        sizes = [self.generator.count_tokens(passage.titled_text) for passage in passages]
        allowance = _fair_share(sizes, PASSAGE_TOKENS)
        for passage, size in zip(passages, sizes, strict=True):
            others = " ".join(other.title for other in passages if other is not passage)
            yield (
                passage.titled_text
                if size <= allowance
                else self._excerpt(passage, f"{question} {others}", allowance)
            )

    def _excerpt(self, passage: Passage, topic: str, allowance: int) -> str:
        wanted = set(terms(topic)) - set(terms(passage.title))
        pieces = [
            piece for span in passage.sentences for piece in wrap(passage.text[slice(*span)], _PIECE_CHARS)
        ]
        kept = []
        for place in sorted(range(len(pieces)), key=lambda at: -len(wanted.intersection(terms(pieces[at])))):
            if (size := self.generator.count_tokens(pieces[place])) <= allowance:
                kept.append(place)
                allowance -= size
        return f"{passage.heading[:_PIECE_CHARS]}: {' '.join(pieces[place] for place in sorted(kept))}"


def load_reader(settings: Settings) -> GenerativeReader:
    return GenerativeReader(load_generator(settings.reader_name, settings))


def load_scout(settings: Settings) -> GenerativeReader:
    """The reader in the loop. It is the same under every preset, so that they all find the same chain."""
    return GenerativeReader(load_generator(SCOUT, settings.model_copy(update={"backend": "ctranslate2"})))


def _fair_share(sizes: Sequence[int], budget: int) -> int:
    """The largest size to which cutting the longer items makes them all fit."""
    for place, size in enumerate(sorted(sizes)):
        if size > (share := budget // (len(sizes) - place)):
            return share
        budget -= size
    return max(sizes, default=0)
