"""Shortening a chain to what its question needs. A generator's time goes on the tokens that it reads."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from hoptrail.core.passage import Passage
from hoptrail.core.settings import Preset, Settings
from hoptrail.core.text import bare_title, words
from hoptrail.evidence.features import Case
from hoptrail.question.wording import NEGATION
from hoptrail.reader.clause_features import CLAUSE_NAMES, Clause, Draft, clause_rows
from hoptrail.reader.clauses import is_aside
from hoptrail.runtime.embedder import Embedder, load_embedder
from hoptrail.runtime.trees import Trees

CLAUSE_WEIGHTS = "clause.txt.gz"

# A clause's chance of being needed, for each of its words. Chosen on HotpotQA's tuning questions.
_WORTH_READING = {Preset.FAST: 0.004, Preset.ACCURATE: 0.002}
_FEWEST_CHARGED_WORDS = 4
# So few cost little to read, and on unusual text, such as a table's rows, the model is a poor judge.
_FEWEST_WORDS = 50
_MIDDLE_NAMES = 2
_DENIAL = re.compile(rf"{NEGATION}|\b(?:no|cannot|except|unless)\b")
_RETRACTION = re.compile(rf"(?:This|That|However|But)\b.*(?:{_DENIAL.pattern})")


@dataclass(frozen=True)
class Condenser:
    trees: Trees
    embedder: Embedder
    worth_reading: float

    def condensed(self, question: str, passages: Sequence[Passage]) -> list[Passage]:
        """For a model to read: offsets into these are not offsets into the originals."""
        draft = Draft(question, passages, self.embedder)
        if _is_reworded(draft.case):
            return list(passages)
        chances = zip(draft.clauses, self.trees.predict(clause_rows(draft)).tolist(), strict=True)
        worth = {clause: chance / max(len(clause.words), _FEWEST_CHARGED_WORDS) for clause, chance in chances}
        least, shortened = min(self.worth_reading, _worth_of_fewest_words(worth)), []
        for passage, sentences in zip(passages, draft.case.sentences, strict=True):
            parts = [draft.parts[sentence] for sentence in sentences]
            floor = min(least, max((worth[clause] for clauses in parts for clause in clauses), default=0))
            needed = {clause for clauses in parts for clause in clauses if worth[clause] >= floor}
            shortened.append(_rewritten(passage, list(_sentences(parts, needed))))
        return shortened


@cache
def load_condenser(settings: Settings) -> Condenser:
    trees = Trees.load(settings.weights_dir / CLAUSE_WEIGHTS, CLAUSE_NAMES)
    return Condenser(trees, load_embedder(settings), _WORTH_READING[settings.preset])


def _is_reworded(case: Case) -> bool:
    """The model goes by shared words, so it misses the "sequel" when asked for the "follow-up"."""
    asked = set(case.terms).difference(*(sentence.title for sentence in case.all))
    return 2 * sum(not case.counts[term] for term in asked) > len(asked)


def _worth_of_fewest_words(worth: dict[Clause, float]) -> float:
    """That of the last clause which it takes to reach them."""
    ranked = sorted(worth, key=lambda clause: -worth[clause])
    totals = zip(ranked, accumulate(len(clause.words) for clause in ranked), strict=True)
    return next((worth[clause] for clause, total in totals if total >= _FEWEST_WORDS), 0)


def _sentences(parts: Sequence[Sequence[Clause]], needed: Set[Clause]) -> Iterator[str]:
    """Those with a needed clause, and any that takes back the one before it."""
    follows_needed = False
    for clauses in filter(None, parts):
        if is_needed := not needed.isdisjoint(clauses):
            yield _trimmed(clauses, {c for c in clauses if c in needed or _DENIAL.search(c.text)})
        elif follows_needed and _RETRACTION.match(clauses[0].sentence.text):
            yield clauses[0].sentence.text
        follows_needed = is_needed


def _trimmed(clauses: Sequence[Clause], needed: Set[Clause]) -> str:
    """Only asides and the end may go: a gap would join words that do not belong together."""
    last = max(clause.index for clause in needed)
    text = "".join(c.text for c in clauses[: last + 1] if c in needed or not is_aside(c.text))
    return text if last + 1 == len(clauses) else text.rstrip(",.") + "."


def _rewritten(passage: Passage, sentences: Sequence[str]) -> Passage:
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    spans = tuple((start, start + len(s)) for start, s in zip(starts, sentences, strict=False))
    title = "" if sentences and _repeats(passage.title, sentences[0]) else passage.title
    return replace(passage, title=title, text=" ".join(sentences), sentences=spans)


def _repeats(title: str, sentence: str) -> bool:
    """Whether it opens with the title, and has any qualifier too, such as "(1996 film)"."""
    name, said = words(bare_title(title)), words(sentence)
    opens = name[:1] == said[:1] and set(name) <= set(said[: len(name) + _MIDDLE_NAMES])
    return opens and set(words(title)) <= set(said)
