"""Taking a question apart along its chain: answer the bridge, put it in the question, and go on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hoptrail.core.answer import SubQuestion
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage, Span
from hoptrail.core.subjects import (
    held_terms,
    is_about_a_person,
    mentions,
    names,
    subject,
    token_f1,
    with_marks,
)
from hoptrail.core.text import WORD, term, terms, words
from hoptrail.question.analysis import analyze
from hoptrail.question.descriptions import Clues, description, with_kin_spelled_out
from hoptrail.reader.extractive import ExtractiveReader

_SAME_NAME = 0.6
_SEARCHED_SENTENCES = 60
_ASKING_NOTHING = frozenset(["who", "what", "which", "is", "was", "are", "were", "the", "of"])
# The extractor's log-odds. Chosen on HotpotQA's tuning questions, and 2Wiki's and MuSiQue's training ones.
_UNSTATED_BELOW, _STATED_ABOVE = -4.0, 10.0


@dataclass(frozen=True, slots=True)
class Decomposition:
    steps: tuple[SubQuestion, ...]
    bridges: tuple[str, ...]
    """The name that leads on from each passage, even where the question has no phrase for it."""
    rest: str
    """What is left to ask of the last passage."""

    @property
    def asks_more(self) -> bool:
        """A step that takes up the whole question leaves only "What is X?", which any passage answers."""
        left = set(words(self.rest)).difference(*(words(step.answer) for step in self.steps))
        return not (self.steps and left <= _ASKING_NOTHING)


def decompose(question: str, passages: Sequence[Passage], reader: ExtractiveReader) -> Decomposition:
    rest, steps, bridges = with_kin_spelled_out(question), [], []
    for at, passage in enumerate(passages[:-1]):
        later = passages[at + 1 :]
        if not (shared := _shared_names(rest, passage, later)):
            continue
        span = _described(rest, passage, later)
        bridge = shared[0]
        if span:
            person = is_about_a_person(later[0]) and token_f1(bridge, subject(later[0])) >= _SAME_NAME
            phrase = re.sub(r"^(?:The|This)\b", "the", rest[slice(*span)])
            asked = f"{'Who' if person else 'What'} is {phrase}?"
            if len(shared) > 1:
                bridge = _answered(reader, asked, passage, shared)
            steps.append(SubQuestion(asked, bridge, passage.id))
            rest = rest[: span[0]] + bridge + rest[span[1] :]
        bridges.append(bridge)
    return Decomposition((*steps,), (*bridges,), rest if steps else question)


def is_unfounded(step: SubQuestion, passages: Sequence[Passage], reader: ExtractiveReader) -> bool:
    """Tell whether a step takes a novel's author for its translator: its passage names nobody, or another."""
    # Longer sub-questions are often cut at the wrong word, so the extractor's doubts of them mean little.
    if not analyze(step.question).role:
        return False
    passage = next(p for p in passages if p.id == step.passage_id)
    found = reader.find(step.question, [passage])
    # A bridge that the text does not spell out may be that very person, under another name.
    is_another = step.answer in passage.text and not token_f1(found.best or "", step.answer)
    return found.margin < _UNSTATED_BELOW or (is_another and found.margin > _STATED_ABOVE)


def _shared_names(question: str, passage: Passage, later: Sequence[Passage]) -> list[str]:
    """The subject of a later passage that this one names or links to, or else the names that both have."""
    asked = set(terms(question))

    def fresh(found: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(found) if len(name) > 1 and not asked.issuperset(terms(name))]

    sentences = map(passage.sentence, range(min(len(passage.sentences), _SEARCHED_SENTENCES)))
    written = fresh(sentence[start:end] for sentence in sentences for start, end in name_spans(sentence))
    for other in later:
        linked = any(words(link.target) == words(name) for link in passage.links for name in names(other))
        if linked or any(any(mentions(title, passage.text)) for title in fresh(names(other))):
            return [subject(other)]
        titled = [name for name in written if token_f1(name, subject(other)) >= _SAME_NAME]
        shared = [name for name in fresh([subject(passage), *written]) if name in other.titled_text]
        if found := [*titled, *sorted(shared, key=lambda name: -len(name.split()))]:
            return list(dict.fromkeys(found))
    return []


def _described(question: str, passage: Passage, later: Sequence[Passage]) -> Span | None:
    here, ahead = held_terms([passage]), held_terms(later)
    clues = Clues(set(terms(f"{passage.title} {passage.sentence(0)}")), here - ahead, ahead - here)
    titled = [span for name in names(passage) for span in mentions(name, question)]
    named = [span for span in name_spans(question) if set(terms(question[slice(*span)])) <= here]
    named.sort(key=lambda span: -len(clues.stated & set(terms(question[slice(*span)]))))
    worded = [word.span() for word in WORD.finditer(question) if term(word[0]) in clues.stated]
    anchors = (with_marks(question, anchor) for anchor in titled[:1] or [*named[:1], *worded[-1:]])
    return next(filter(None, (description(question, anchor, clues) for anchor in anchors)), None)


def _answered(reader: ExtractiveReader, question: str, passage: Passage, shared: Sequence[str]) -> str:
    """Of the names that could be the bridge, the one nearest to what the reader says."""
    spans = reader.find(question, [passage]).spans
    return max(shared, key=lambda name: sum(s.probability * token_f1(s.text, name) for s in spans))
