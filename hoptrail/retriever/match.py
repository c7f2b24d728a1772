"""How one passage meets one question, whatever chain it joins."""

import numpy as np

from hoptrail.core.memo import cached_property
from hoptrail.retriever.bridges import Bridge, find_bridges
from hoptrail.retriever.profile import Profile
from hoptrail.retriever.question import Mask, Question, union
from hoptrail.runtime.embedder import Rows, Vectors

# Cosines between unrelated words reach about this, so only what is above it counts as likeness.
_CHANCE_COSINE = 0.3


class Match:
    def __init__(self, profile: Profile, question: Question) -> None:
        self.profile, self.question = profile, question
        self.number, self.passage = profile.number, profile.passage
        met, self._unmet = self._identifiers()
        self.title = question.mask(profile.title_terms) & ~self._unmet
        self.subject = question.mask(profile.subject_terms) & ~self._unmet
        self.sentences = [question.mask(terms) & ~self._unmet for terms in profile.sentence_terms]
        self.mask = question.mask(profile.counts.keys()) & ~self._unmet | met
        self.pairs = [
            mask for pair, mask in question.pairs if mask & self.mask == mask and pair in profile.text_phrase
        ]

        self.likeness = self._likeness(profile.word_rows, self.mask)
        """For each term of the question, how near the passage comes to having it."""

        named = (
            title
            for title in question.titles
            if self.number in title.mention.targets and not title.mask & self._unmet
        )
        self.named = max(named, key=lambda title: (title.rarity, len(title.text)), default=None)
        """The question's mention of this passage's title."""
        self.similarity = np.nan
        """Its cosine with the question by the index's transformer, which is filled in for many at once."""
        self.feature_values: list[float] | None = None
        self._around: dict[str, Vectors] = {}

    @cached_property
    def bridges(self) -> list[Bridge]:
        return find_bridges(self.profile, self.question)

    @cached_property
    def subject_rarities(self) -> dict[str, float]:
        rarities = map(self.question.lexicon.rarity, self.profile.subject_words)
        return dict(zip(self.profile.subject_terms, rarities, strict=True))

    def around(self, phrase: str) -> Mask:
        """The question's terms in the best sentence that has the phrase."""
        having = zip(self.sentences, self.profile.sentence_phrases, strict=True)
        return max(
            (mask for mask, sentence in having if phrase in sentence), key=self.question.share, default=0
        )

    def likeness_around(self, phrase: str) -> Vectors:
        """As `likeness`, for the first sentences that have the phrase."""
        if phrase not in self._around:
            profile, row = self.profile, self.question.lexicon.embedder.row
            having = [at for at, sentence in enumerate(profile.sentence_phrases) if phrase in sentence][:2]
            rows = np.array(
                [row(word) for at in having for word in profile.sentence_words[at]], dtype=np.intp
            )
            self._around[phrase] = self._likeness(rows, union(self.sentences[at] for at in having))
        return self._around[phrase]

    def sentence_likeness(self, at: int) -> Vectors:
        """As `likeness`, for one sentence."""
        rows = map(self.question.lexicon.embedder.row, self.profile.sentence_words[at])
        return self._likeness(np.fromiter(rows, dtype=np.intp), self.sentences[at])

    def _identifiers(self) -> tuple[Mask, Mask]:
        """Return the terms of the question's identifiers that it has, and the terms that only look alike."""
        question, counts = self.question, self.profile.counts
        if not (question.identifiers or "#" in self.passage.text or "++" in self.passage.text):
            return 0, 0
        held = self.profile.identifiers
        met = union(mask for name, mask in question.identifiers.items() if name in held)
        # Nor is a question about C one about C# or C++.
        signed = question.mask(t for t in question.terms if 0 < counts[t] <= held[f"{t}#"] + held[f"{t}++"])
        return met, (union(question.identifiers.values()) | signed) & ~met

    def _likeness(self, rows: Rows, exact: Mask) -> Vectors:
        question = self.question
        cosines = question.lexicon.embedder.word_vectors[rows] @ question.term_vectors.T
        closest = cosines.max(axis=0, initial=_CHANCE_COSINE)
        likeness: Vectors = np.maximum(
            (closest - _CHANCE_COSINE) / (1 - _CHANCE_COSINE), question.selected(exact)
        )
        return likeness * (1 - question.selected(self._unmet)) if self._unmet else likeness
