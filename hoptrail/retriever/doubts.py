"""The passages that the cheap models leave in doubt, put as a cross-encoder can read them."""

from dataclasses import dataclass

from hoptrail.core.text import term
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.chain import Candidate

_MOST_DOUBTS = 16
_CERTAIN = 0.985
# The cross-encoder reads about 900 characters. Cutting off a short end harms less than choosing sentences.
_LONG_PASSAGE_CHARS, _GIST_CHARS = 1300, 800


@dataclass(frozen=True, slots=True)
class Doubt:
    """A passage in its likeliest place, with what the cross-encoder makes of it."""

    candidate: Candidate
    prior: float
    relevance: float
    beam: Beam


def doubtful(beam: Beam) -> list[tuple[Candidate, float]]:
    """The best passages that are not already certain, each as a step of the likeliest chain that has it."""
    chains = sorted(beam.complete, key=beam.complete.__getitem__)
    placed = {match: chain.steps[-1].candidate for match, chain in beam.seen.items()}
    placed |= {step.candidate.match: step.candidate for chain in chains for step in chain.steps}
    return [(placed[match], score) for match, score in beam.ranking[:_MOST_DOUBTS] if score < _CERTAIN]


def hop_question(candidate: Candidate) -> str:
    """The question as it stands at this hop, with the bridge in the place of the names already found."""
    question, bridge = candidate.question, candidate.link or next(iter(candidate.shared), None)
    if not candidate.chain.steps:
        return question.text
    found = [bool(question.bits.get(term(word), 0) & candidate.chain.subjects) for word in question.words]
    words = ["" if gone else word for word, gone in zip(question.words, found, strict=True)]
    if bridge:
        words.insert(found.index(True) if any(found) else len(words), bridge.text)
    return " ".join(filter(None, words))


def gist(candidate: Candidate, titled: bool = True) -> str:
    """The passage; of a long one, the sentences nearest to the question and the bridge, to fit the window."""
    match, passage = candidate.match, candidate.match.passage
    heading = passage.heading if titled else passage.section
    label = f"{heading}: " if heading else ""
    if len(passage.text) <= _LONG_PASSAGE_CHARS:
        return label + passage.text
    bridge = candidate.shared[0].phrase if candidate.shared else "|"
    question = candidate.question
    wanted = question.shares * question.selected(question.everything & ~candidate.chain.subjects)

    def worth(at: int) -> float:
        named = bridge in match.profile.sentence_phrases[at]
        return float(match.sentence_likeness(at) @ wanted) + 0.3 * named + 0.1 * (at == 0)

    sentences = [passage.text[start:end] for start, end in match.profile.spans]
    kept: list[int] = []
    for at in sorted(range(len(sentences)), key=lambda at: -worth(at)):
        if not kept or sum(len(sentences[place]) for place in [*kept, at]) <= _GIST_CHARS:
            kept.append(at)
    return label + " ".join(sentences[at] for at in sorted(kept))
