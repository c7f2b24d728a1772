"""From the last beam to what a search returns, and what the reader is handed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hoptrail.core.answer import GatheredSet, Hop, RankedPassage, SearchResult
from hoptrail.core.limits import MAX_SET_PASSAGES, check_question
from hoptrail.core.trail import Counterpart, Retrieval, Trail
from hoptrail.index.titles import is_from_file
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.candidates import Via
from hoptrail.retriever.chain import Candidate, Chain
from hoptrail.retriever.sets import PassageSet, find_set
from hoptrail.retriever.versions import Version, other_versions

# On held-back training questions, a third gains nothing for its pass of the generator.
_CHAINS_READ = 2
_ROWS_SHOWN, _RIVALS_SEEN = 16, 3


def retrieval(asked: str, beam: Beam, top: int) -> Retrieval:
    """Gather the results for a question as it was asked. They have no timings yet."""
    question, chain = beam.best.question, hops(beam.best)
    matches = [match for match, _ in beam.ranking]
    members, versions = find_set(question, matches), other_versions(question, matches)
    result = SearchResult(
        question=asked,
        chain=chain,
        passages=_best_passages(beam, members, versions, top),
        hops=len(chain),
        generation=question.lexicon.corpus.generation,
        timings_ms={},
        read_as=None if question.text == check_question(asked) else question.text,
        set=_gathered(members, beam.ranking[0][1]) if members else None,
    )
    return Retrieval(
        result=result,
        trails=tuple(_trail(chain, beam) for chain in _chains_to_read(beam)),
        idf=dict(zip(question.spellings, question.rarities.tolist(), strict=True)),
        rows=tuple(match.passage for match in matches[:_ROWS_SHOWN] if match.passage.row),
        members=members.passages[:MAX_SET_PASSAGES] if members else (),
        counterparts=tuple(_counterparts(beam, versions)),
    )


def hops(chain: Chain) -> tuple[Hop, ...]:
    return tuple(_hop(step.candidate) for step in chain.steps)


def _hop(candidate: Candidate) -> Hop:
    tie = None if candidate.via == Via.TITLE else candidate.tie
    bridge, follows = tie or (None, None)
    hop = Hop.of(candidate.match.passage, candidate.query, candidate.via)
    return replace(hop, bridge=bridge, follows=follows)


def _best_passages(
    beam: Beam, members: PassageSet | None, versions: Sequence[Version], top: int
) -> tuple[RankedPassage, ...]:
    """Follow each passage with its other versions and the rest of its set, which share its score."""
    scores: dict[int, float] = {}
    for match, score in beam.ranking[:top]:
        companions = [version.other.number for version in versions if version.match is match]
        if members and members.complete and match.number in members.numbers:
            companions += members.numbers[:top]
        for number in (match.number, *companions):
            scores.setdefault(number, score)
    passages = beam.best.question.lexicon.corpus.passages
    return tuple(RankedPassage.of(passages[number], score) for number, score in list(scores.items())[:top])


def _gathered(members: PassageSet, score: float) -> GatheredSet:
    listed = members.passages[:MAX_SET_PASSAGES]
    is_complete = members.complete and len(listed) == len(members.passages)
    return GatheredSet(tuple(RankedPassage.of(p, score) for p in listed), members.conditions, is_complete)


def _chains_to_read(beam: Beam) -> list[Chain]:
    """Return the likeliest chains. One that only drops passages from a likelier one has nothing new."""
    chains: list[Chain] = []
    for chain in sorted(beam.posterior, key=lambda chain: -beam.posterior[chain]):
        if len(chains) < _CHAINS_READ and not any(chain.numbers <= other.numbers for other in chains):
            chains.append(chain)
    return chains


def _trail(chain: Chain, beam: Beam) -> Trail:
    needed = dict(beam.ranking)
    return Trail(
        passages=tuple(chain.passages),
        hops=hops(chain),
        confidence=beam.posterior[chain],
        weakest=min(needed[match] for match in chain.matches),
        unexplained=chain.question.share(chain.unexplained),
    )


def _counterparts(beam: Beam, versions: Sequence[Version]) -> Iterator[Counterpart]:
    """Yield the other versions of the best passages, and a rival that has as much of the question."""
    for version in versions:
        yield Counterpart(version.match.passage.id, version.other.passage, version.prevails)
    if versions or len(beam.best) != 1 or not is_from_file(best := beam.best.passages[0]):
        return
    needed = beam.best.matches[0].mask
    ranked = (match for match, _ in beam.ranking[:_RIVALS_SEEN] if match.mask & needed == needed)
    rivals = (match.passage for match in ranked if match.passage.source != best.source)
    if rival := next(rivals, None):
        yield Counterpart(best.id, rival, None)
        yield Counterpart(rival.id, best, None)
