"""Shortening a chain to what its question needs. A generator's time goes on the tokens that it reads."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.core.text import bare_title, words
from hoptrail.reader.clauses import is_aside
from hoptrail.reader.compute.wording import NEGATION
from hoptrail.reader.features.clause import CLAUSE_NAMES, Clause, Draft, clause_rows
from hoptrail.runtime.embedder import Embedder, load_embedder
from hoptrail.runtime.trees import Trees

CLAUSE_WEIGHTS = "clause.txt.gz"

# A clause's chance of being needed, for each of its words. Chosen on HotpotQA's tuning questions.
_WORTH_READING = 0.004
_OVERHEAD_WORDS = 4
# So few cost little to read, and on unusual text, such as a table's rows, the model is a poor judge.
_FEWEST_WORDS = 50
_WORDS_BEFORE_TITLE = 6


@dataclass(frozen=True)
class Condenser:
    trees: Trees
    embedder: Embedder

    def condensed(self, question: str, passages: Sequence[Passage]) -> list[Passage]:
        """For a model to read: offsets into these are not offsets into the originals."""
        draft = Draft(question, passages, self.embedder)
        chances = zip(draft.clauses, self.trees.predict(clause_rows(draft)).tolist(), strict=True)
        worth = {clause: chance / max(len(clause.words), _OVERHEAD_WORDS) for clause, chance in chances}
        least, shortened = _least_worth(worth), []
        for passage, sentences in zip(passages, draft.case.sentences, strict=True):
            parts = [draft.parts[sentence] for sentence in sentences]
            floor = min(least, max((worth[clause] for clauses in parts for clause in clauses), default=0))
            texts = [_sentence(clauses, [c for c in clauses if worth[c] >= floor]) for clauses in parts]
            shortened.append(_rewritten(passage, list(filter(None, texts))))
        return shortened


@cache
def load_condenser(settings: Settings) -> Condenser:
    return Condenser(Trees.load(settings.weights_dir / CLAUSE_WEIGHTS, CLAUSE_NAMES), load_embedder(settings))


def _least_worth(worth: dict[Clause, float]) -> float:
    ranked = sorted(worth, key=lambda clause: -worth[clause])
    totals = zip(ranked, accumulate(len(clause.words) for clause in ranked), strict=True)
    return min(_WORTH_READING, next((worth[c] for c, total in totals if total >= _FEWEST_WORDS), 0))


def _sentence(clauses: Sequence[Clause], needed: Collection[Clause]) -> str:
    """Only asides and the end can go without breaking the grammar, and a denial never goes."""
    if not needed:
        return ""
    needed = {*needed, *(c for c in clauses if re.search(NEGATION, c.text, re.IGNORECASE))}
    last = max(clause.index for clause in needed)
    kept = [c.text for c in clauses[: last + 1] if c in needed or not is_aside(c.text)]
    return "".join(kept) if last + 1 == len(clauses) else "".join(kept).rstrip(",") + "."


def _rewritten(passage: Passage, sentences: Sequence[str]) -> Passage:
    """Without its title, where the text opens with that anyway."""
    text, title = " ".join(sentences), words(bare_title(passage.title))
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    spans = tuple((start, start + len(s)) for start, s in zip(starts, sentences, strict=False))
    repeated = sentences and set(title) <= set(words(sentences[0])[: len(title) + _WORDS_BEFORE_TITLE])
    return replace(passage, title="" if repeated else passage.title, text=text, sentences=spans)
