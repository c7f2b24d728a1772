"""Features of a candidate as the next hop of a chain."""

from collections.abc import Sequence
from math import nan

import numpy as np

from hoptrail.retriever.chain import Candidate
from hoptrail.retriever.features.match import MATCH
from hoptrail.retriever.features.progress import PROGRESS
from hoptrail.retriever.features.question import QUESTION
from hoptrail.retriever.question import union
from hoptrail.runtime.trees import Features, Matrix

STEP = Features[Candidate]()


@STEP.contrasted
def added_share(step: Candidate) -> float:
    """The share of the question that it adds to the chain."""
    return step.question.share(step.added)


@STEP
def added_of_remainder(step: Candidate) -> float:
    """How much of what the chain lacks it adds."""
    share = step.question.share
    return share(step.added) / share(step.chain.uncovered) if step.chain.uncovered else nan


@STEP
def added_rarity(step: Candidate) -> float:
    """The rarity of what it adds."""
    return step.question.rarity(step.added)


@STEP.contrasted
def soft_added(step: Candidate) -> float:
    """What it adds, counting like words."""
    return float(np.maximum(step.match.likeness - step.chain.likeness, 0) @ step.question.shares)


@STEP.contrasted
def explains(step: Candidate) -> float:
    """How much of what is unexplained its best sentence and title have."""
    left, share = step.chain.unexplained, step.question.share
    return (
        max(share((mask | step.match.title) & left) for mask in step.match.sentences) / share(left)
        if left
        else nan
    )


@STEP
def pairs_added(step: Candidate) -> float:
    """The share of the question in word pairs that are unexplained."""
    return step.question.share(union(pair for pair in step.match.pairs if pair & step.chain.unexplained))


@STEP
def title_added(step: Candidate) -> float:
    """The share of the question that its title has and the chain's subjects do not."""
    return step.question.share((step.match.title | step.match.subject) & ~step.chain.subjects)


@STEP
def repeats_subjects(step: Candidate) -> float:
    """How much of the question's words for the chain's subjects it has too."""
    subjects, share = step.chain.subjects, step.question.share
    return share(step.match.mask & subjects) / share(subjects) if subjects else nan


@STEP
def competes_for_name(step: Candidate) -> float:
    """Whether the words that name it in the question already name a passage of the chain."""
    named = step.match.named
    return not named.mask & ~step.chain.subjects if named else nan


@STEP.contrasted
def chain_cosine(step: Candidate) -> float:
    """The likeness of its topic to what is unexplained."""
    return float(step.profile.topic @ step.chain.topic) if step.chain.steps else nan


@STEP
def closest_cosine(step: Candidate) -> float:
    """Its likeness to the chain's most similar passage."""
    return max((float(step.profile.topic @ match.profile.topic) for match in step.chain.matches), default=nan)


@STEP
def same_subject(step: Candidate) -> float:
    """Whether the chain has a passage on the same subject."""
    return any(match.profile.subject_phrase == step.profile.subject_phrase for match in step.chain.matches)


@STEP.contrasted
def link_promise(step: Candidate) -> float:
    """The promise of the chain's link to it."""
    return step.link.promise if step.link else 0


@STEP
def link_rarity(step: Candidate) -> float:
    """The rarity of the link's words."""
    return step.link.rarity if step.link else nan


@STEP
def link_standing(step: Candidate) -> float:
    """Whether the link is a whole name, part of one, or in lower case."""
    return step.link.standing if step.link else nan


@STEP
def link_namesakes(step: Candidate) -> float:
    """How many passages the link could mean."""
    return min(len(step.link.targets), 5) if step.link else nan


@STEP
def link_asked(step: Candidate) -> float:
    """How much of the link the question already gives."""
    return step.link.asked if step.link else nan


@STEP
def link_own(step: Candidate) -> float:
    """How much of the link is only its own passage's subject."""
    return step.link.own if step.link else nan


@STEP.contrasted
def link_nearby(step: Candidate) -> float:
    """The share of the question in the words around the link."""
    return step.question.share(step.link.nearby) if step.link else nan


@STEP.contrasted
def link_sentence(step: Candidate) -> float:
    """The share of the question in the link's sentence."""
    return step.question.share(step.link.in_sentence) if step.link else nan


@STEP.contrasted
def link_cue(step: Candidate) -> float:
    """How closely the words before the link echo the question."""
    return step.link.cue if step.link else nan


@STEP
def link_kind(step: Candidate) -> float:
    """How much the link resembles a word of the question."""
    return step.link.kind if step.link else nan


@STEP
def link_position(step: Candidate) -> float:
    """How many sentences into its passage the link stands."""
    return step.link.sentence + step.link.place if step.link else nan


@STEP
def link_from_last(step: Candidate) -> float:
    """Whether the link is in the chain's last passage."""
    return step.link in step.chain.matches[-1].bridges if step.link else nan


@STEP
def link_source_used(step: Candidate) -> float:
    """Whether the chain has already left the link's passage by another link."""
    if not step.link:
        return nan
    source = next(match for match in step.chain.matches if step.link in match.bridges)
    return any(earlier.candidate.link in source.bridges for earlier in step.chain.steps)


@STEP.contrasted
def subject_in_chain(step: Candidate) -> float:
    """The rarity of its subject's terms that the chain has and the question lacks."""
    return sum(rarity for t, rarity in step.match.subject_rarities.items() if t in step.chain.rare_terms)


@STEP
def subject_accounted_for(step: Candidate) -> float:
    """How much of its subject the question and the chain have between them."""
    rarities, matches = step.match.subject_rarities, step.chain.matches
    known = (t for t in rarities if t in step.question.bits or any(t in m.profile.counts for m in matches))
    return sum(rarities[t] for t in known) / sum(rarities.values()) if rarities else nan


@STEP
def backlink_rarity(step: Candidate) -> float:
    """The rarity of the chain's subject that it names."""
    return max((sum(match.subject_rarities.values()) for match in step.mentioned), default=0)


@STEP.contrasted
def backlink_sentence(step: Candidate) -> float:
    """The share of the question, besides the chain's subjects, in the sentence where it names one."""
    around = (step.match.around(match.profile.subject_phrase) for match in step.mentioned)
    return max((step.question.share(mask & ~step.chain.subjects) for mask in around), default=nan)


@STEP
def backlink_unasked(step: Candidate) -> float:
    """Whether it names a subject of the chain that the question does not."""
    return any(not match.subject for match in step.mentioned)


@STEP
def shared_names(step: Candidate) -> float:
    """How many of the chain's new names it has."""
    return len(step.shared)


@STEP.contrasted
def shared_promise(step: Candidate) -> float:
    """The promise of the best name that it shares."""
    return step.shared[0].promise if step.shared else 0


@STEP
def shared_rarity(step: Candidate) -> float:
    """The rarity of that name."""
    return step.shared[0].rarity if step.shared else nan


@STEP
def shared_rarest(step: Candidate) -> float:
    """The rarity of the rarest name that it shares."""
    return max((bridge.rarity for bridge in step.shared), default=nan)


@STEP
def shared_standing(step: Candidate) -> float:
    """Whether the best shared name is whole, part of one, or in lower case."""
    return step.shared[0].standing if step.shared else nan


@STEP
def shared_nearby(step: Candidate) -> float:
    """The most of the question in the chain's words around a shared name."""
    return max((step.question.share(bridge.nearby) for bridge in step.shared), default=nan)


@STEP
def shared_cue(step: Candidate) -> float:
    """How closely the chain's words before a shared name echo the question."""
    return max((bridge.cue for bridge in step.shared), default=nan)


@STEP
def shared_kind(step: Candidate) -> float:
    """How much a shared name resembles a word of the question."""
    return max((bridge.kind for bridge in step.shared), default=nan)


@STEP
def shared_position(step: Candidate) -> float:
    """How many sentences into its passage the best shared name stands."""
    return step.shared[0].sentence + step.shared[0].place if step.shared else nan


@STEP
def shared_from_last(step: Candidate) -> float:
    """Whether a shared name comes from the chain's last passage."""
    return any(bridge in step.chain.matches[-1].bridges for bridge in step.shared) if step.shared else nan


@STEP.contrasted
def shared_in_subject(step: Candidate) -> float:
    """The promise of the best shared name that is in its subject."""
    return next((b.promise for b in step.shared if b.phrase in step.profile.subject_phrase), 0)


@STEP
def shared_repeats(step: Candidate) -> float:
    """How often its text has the best shared name."""
    return step.profile.text_phrase.count(step.shared[0].phrase) if step.shared else nan


@STEP.contrasted
def shared_sentence(step: Candidate) -> float:
    """The most of what is unexplained in one of its sentences with a shared name."""
    left = step.chain.unexplained
    return max(
        (step.question.share(step.match.around(b.phrase) & left) for b in step.shared[:3]), default=nan
    )


@STEP.contrasted
def tie_sentence_likeness(step: Candidate) -> float:
    """How much of what is unexplained has a like word in the sentences where it names the chain's bridge."""
    ties = [
        *(bridge.phrase for bridge in step.shared[:2]),
        *(m.profile.subject_phrase for m in step.mentioned),
    ]
    return max((float(step.match.likeness_around(tie) @ step.chain.wanted) for tie in ties), default=nan)


@STEP.contrasted
def wanted_likeness(step: Candidate) -> float:
    """How much of what is unexplained has a like word anywhere in it."""
    return float(step.match.likeness @ step.chain.wanted)


@STEP
def shared_rank(step: Candidate) -> float:
    """How many of the chain's names are more promising than the best that it shares."""
    return step.chain.fresh_bridges.index(step.shared[0]) if step.shared else nan


@STEP.contrasted
def bridged_gain(step: Candidate) -> float:
    """The promise of its best tie to the chain, times how much it explains."""
    return max(link_promise(step), shared_promise(step)) * (0.1 + wanted_likeness(step))


@STEP.contrasted
def rarest_overlap(step: Candidate) -> float:
    """The rarity of the rarest term that it shares with the chain and not with the question."""
    return step.rare_overlap[-1] if step.rare_overlap else 0


@STEP
def total_overlap(step: Candidate) -> float:
    """The rarity of all such terms."""
    return sum(step.rare_overlap)


@STEP.contrasted
def hop_similarity(step: Candidate) -> float:
    """Its cosine with the chain's bridges and the rest of the question, by the index's transformer."""
    return step.similarity


@STEP
def by_hyperlink(step: Candidate) -> float:
    """Whether the chain's link to it is one that an author made."""
    return step.link.hyperlink if step.link else nan


@STEP
def links_back(step: Candidate) -> float:
    """Whether it has a hyperlink to a passage of the chain, as a row has to the page of one of its cells."""
    names = {name for passage in step.chain.passages for name in (passage.title, *passage.aliases)}
    return any(link.target in names for link in step.match.passage.links)


@STEP
def same_document(step: Candidate) -> float:
    """Whether the chain has a passage under the same title."""
    return any(passage.title == step.match.passage.title for passage in step.chain.passages)


STEP_NAMES = [*QUESTION.names, *PROGRESS.names, *MATCH.names, *STEP.names]


def step_rows(candidates: Sequence[Candidate]) -> Matrix:
    """The step model's input for the candidates of one chain."""
    chain = candidates[0].chain
    fresh = [candidate.match for candidate in candidates if candidate.match.feature_values is None]
    similarities = chain.question.similarities
    for match, cosine in zip(
        fresh, similarities(chain.question.text, [m.number for m in fresh]), strict=True
    ):
        match.similarity = cosine
        match.feature_values = MATCH.values(match)
    if chain.steps:
        numbers = [candidate.match.number for candidate in candidates]
        for candidate, cosine in zip(candidates, similarities(chain.dense_query, numbers), strict=True):
            candidate.similarity = cosine
    common = np.array([*QUESTION.values(chain.question), *PROGRESS.values(chain)], dtype=np.float32)
    matches = MATCH.stacked([candidate.match.feature_values or () for candidate in candidates])
    return np.hstack([np.tile(common, (len(candidates), 1)), matches, STEP.matrix(candidates)])
