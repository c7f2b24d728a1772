"""Bridges: the names and links in a passage that could lead to the next one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hoptrail.core.names import capitalised_runs
from hoptrail.core.text import WORD, bare_title, fold, name_key, term, words
from hoptrail.retriever.names import Mention, title_mentions
from hoptrail.retriever.profile import Profile, phrase
from hoptrail.retriever.question import Mask, Question
from hoptrail.runtime.embedder import Vectors

_LONGEST_TITLE_WORDS = 9
_WINDOW_WORDS = 8
_CUE_WORDS = 3
# Without a capital, only words at least this rare are taken for a name.
_MIN_LOWER_CASE_RARITY = 6.5
_MIN_CASELESS_NAME_RARITY = 8.5


@dataclass(frozen=True, slots=True, eq=False)
class Bridge:
    text: str
    key: str
    terms: tuple[str, ...]
    phrase: str
    rarity: float
    targets: Sequence[int]
    """The passages that go by this name."""
    hyperlink: bool
    standing: float
    """1 for a whole name, 0.5 for a part of a longer one, 0 for words in lower case."""
    sentence: int
    place: float
    """How far into its sentence it stands."""
    asked: float
    """The share of its terms that the question has."""
    own: float
    """The share of its terms that are its own passage's subject."""
    nearby: Mask
    in_sentence: Mask
    cue: float
    """How closely the words just before it echo a word of the question, as "married" does "spouse"."""
    kind: float
    """How much it resembles a word of the question, as "Nile" does "river"."""
    promise: float
    """A rough chance that it is the one the question means, to choose which bridges to follow."""


def find_bridges(profile: Profile, question: Question) -> list[Bridge]:
    """Each name once, where it fits the question best, and the most promising first."""
    finder = _Finder(profile, question)
    found = [bridge for sentence in range(len(profile.spans)) for bridge in finder.in_sentence(sentence)]
    best: dict[str, Bridge] = {}
    for bridge in sorted([*found, *finder.links()], key=lambda b: (-b.promise, not b.hyperlink)):
        best.setdefault(bridge.key, bridge)
    return list(best.values())


class _Sentence:
    def __init__(self, index: int, text: str, spans: list[re.Match[str]], question: Question) -> None:
        self.index, self.text, self.spans = index, text, spans
        self.words = [span[0] for span in spans]
        self.terms = list(map(term, self.words))
        self.mask = question.mask(self.terms)
        embedder = question.lexicon.embedder
        self.likeness: Vectors = (
            embedder.word_vectors[list(map(embedder.row, self.words))] @ question.term_vectors.T
        )

    def gaps(self) -> list[str]:
        ends = [self.spans[0].start(), *(span.end() for span in self.spans)]
        return [self.text[end : span.start()] for end, span in zip(ends, self.spans, strict=False)]


class _Finder:
    def __init__(self, profile: Profile, question: Question) -> None:
        self._profile, self._question, self._lexicon = profile, question, question.lexicon
        self._subject = question.mask(profile.subject_terms)
        self._caseless = profile.passage.text.islower()
        text = profile.passage.text
        spans = {index: list(WORD.finditer(text, *span)) for index, span in enumerate(profile.spans)}
        self._sentences = {index: _Sentence(index, text, s, question) for index, s in spans.items() if s}

    def in_sentence(self, index: int) -> Iterator[Bridge]:
        if (sentence := self._sentences.get(index)) is None:
            return
        runs = (
            self._rare_runs(sentence) if self._caseless else capitalised_runs(sentence.words, sentence.gaps())
        )
        mentions = {
            (m.start, m.end): m
            for m in title_mentions(sentence.words, self._lexicon.corpus, _LONGEST_TITLE_WORDS)
        }
        for start, end in sorted({*runs, *mentions}):
            named = sentence.words[start:end]
            lower = all(word.islower() for word in named) and not self._caseless
            if lower and self._lexicon.name_rarity(filter(term, named)) < _MIN_LOWER_CASE_RARITY:
                continue
            mention = mentions.get((start, end)) or Mention(start, end, name_key(map(fold, named)), (), True)
            held = (
                any(s <= start and end <= e and e - s > end - start for s, e in runs) or not mention.maximal
            )
            if mention.targets or any(sentence.terms[start:end]):
                yield self._bridge(sentence, mention, 0.0 if lower else 0.5 if held else 1.0)

    def links(self) -> Iterator[Bridge]:
        """A hyperlink is a mention of its target by its anchor's words, so the two share their features."""
        links = self._profile.passage.links
        keys = [name_key(words(link.target)) for link in links]
        named = self._lexicon.corpus.named(keys)
        for link, key in zip(links, keys, strict=True):
            if key in named and self._sentences:
                sentence, start, end = self._place_of(link.anchor or bare_title(link.target))
                mention = Mention(
                    start, end, name_key(map(fold, sentence.words[start:end])) or key, named[key], True
                )
                yield replace(self._bridge(sentence, mention, 1.0, link.target), hyperlink=True)

    def _place_of(self, anchor: str) -> tuple[_Sentence, int, int]:
        """Where the anchor first stands, or else an empty place at the passage's end."""
        wanted = WORD.findall(anchor)
        for sentence in self._sentences.values():
            for start in range(len(sentence.words)):
                if wanted and sentence.words[start : start + len(wanted)] == wanted:
                    return sentence, start, start + len(wanted)
        return sentence, len(sentence.words), len(sentence.words)

    def _rare_runs(self, sentence: _Sentence) -> list[tuple[int, int]]:
        rarity = self._lexicon.rarity
        raised = [
            w.title() if term(w) and rarity(w) >= _MIN_CASELESS_NAME_RARITY else w for w in sentence.words
        ]
        return capitalised_runs(raised, sentence.gaps())

    def _bridge(self, sentence: _Sentence, mention: Mention, standing: float, target: str = "") -> Bridge:
        question, start, end = self._question, mention.start, mention.end
        text = (
            bare_title(target) or sentence.text[sentence.spans[start].start() : sentence.spans[end - 1].end()]
        )
        content = list(filter(term, WORD.findall(text)))
        terms = tuple(map(term, content))
        rarity = self._lexicon.name_rarity(content)
        asked = sum(t in question.bits for t in terms) / max(1, len(terms))
        own = sum(t in self._profile.subject_terms for t in terms) / max(1, len(terms))

        others = question.everything & ~(question.mask(terms) | self._subject)
        nearby = (
            question.mask(sentence.terms[max(0, start - _WINDOW_WORDS) : end + _WINDOW_WORDS // 2]) & others
        )
        cues = [at for at in range(max(0, start - _WINDOW_WORDS), start) if sentence.terms[at]][-_CUE_WORDS:]
        cue = float((sentence.likeness[cues] * question.selected(others)).max(initial=0))
        kind = float((sentence.likeness[start:end] * question.selected(others)).max(initial=0))
        fit = 0.3 + question.share(nearby) * 2 + question.share(sentence.mask & others) * 2 + cue**2 + kind**2
        novelty = 1.05 - max(asked, own) ** 2
        return Bridge(
            text=text,
            key=mention.key,
            terms=terms,
            phrase=phrase(terms),
            rarity=rarity,
            targets=mention.targets,
            hyperlink=False,
            standing=standing,
            sentence=sentence.index,
            place=start / len(sentence.words),
            asked=asked,
            own=own,
            nearby=nearby,
            in_sentence=sentence.mask & others,
            cue=cue,
            kind=kind,
            promise=fit * novelty * (0.4 + 0.6 * standing) * min(1.0, 0.2 + rarity / 12),
        )
