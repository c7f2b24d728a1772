"""Features of how much of the question a chain has dealt with."""

from math import nan

from hoptrail.retriever.chain import Chain
from hoptrail.retriever.features.question import roles
from hoptrail.runtime.trees import Features

PROGRESS = Features[Chain]()


@PROGRESS
def hops(chain: Chain) -> float:
    """Its length, up to three: longer chains are treated alike, so they can outgrow the training data."""
    return min(len(chain), 3)


@PROGRESS
def uncovered_share(chain: Chain) -> float:
    """The share of the question that none of its passages has."""
    return chain.question.share(chain.uncovered)


@PROGRESS
def uncovered_terms(chain: Chain) -> float:
    """How many terms none of its passages has."""
    return chain.uncovered.bit_count()


@PROGRESS
def rarest_uncovered(chain: Chain) -> float:
    """The rarity of the rarest of them."""
    return float((chain.question.rarities * chain.question.selected(chain.uncovered)).max(initial=0))


@PROGRESS
def unexplained_share(chain: Chain) -> float:
    """The share of the question outside its subjects and best sentences."""
    return chain.question.share(chain.unexplained)


@PROGRESS
def unexplained_terms(chain: Chain) -> float:
    """How many terms those are."""
    return chain.unexplained.bit_count()


@PROGRESS
def terms_beyond_subjects(chain: Chain) -> float:
    """How many of the question's terms do more than name its passages: about one for each hop."""
    return (chain.question.everything & ~chain.subjects).bit_count()


@PROGRESS
def terms_per_hop(chain: Chain) -> float:
    """The same for each of its passages, which means alike at any length."""
    return terms_beyond_subjects(chain) / len(chain) if chain.steps else nan


@PROGRESS
def roles_left(chain: Chain) -> float:
    """How many of the question's descriptions, such as "the director of", it has taken no hop for."""
    return roles(chain.question) + 1 - len(chain)


@PROGRESS
def soft_uncovered_rarity(chain: Chain) -> float:
    """The rarity of what it has no like word for."""
    return float((1 - chain.likeness) @ chain.question.rarities)


@PROGRESS
def uncovered_names(chain: Chain) -> float:
    """The rarity of the question's capitalised terms that it lacks."""
    question = chain.question
    return question.rarity(chain.uncovered & question.capitalised) if question.cased else nan


@PROGRESS
def focus_met(chain: Chain) -> float:
    """How near it comes to the words that say what is asked for."""
    return chain.question.focus_met(chain.likeness)


@PROGRESS
def unvisited_title(chain: Chain) -> float:
    """The rarity of the rarest title in the question that it has no passage for."""
    left = (
        title for title in chain.question.titles if title.mention.maximal and title.mask & ~chain.subjects
    )
    return max((title.rarity for title in left if title.capitals != 0), default=0)


@PROGRESS
def passages_named(chain: Chain) -> float:
    """How many of its passages the question names."""
    return sum(bool(match.named and match.named.mention.maximal) for match in chain.matches)


@PROGRESS
def passages_linked(chain: Chain) -> float:
    """How many of its passages, up to two, were reached by a link that the question does not give."""
    return min(2, sum(bool(step.candidate.link and step.candidate.link.asked < 1) for step in chain.steps))


@PROGRESS
def subjects_share(chain: Chain) -> float:
    """The share of the question that only names its passages."""
    return chain.question.share(chain.subjects)


@PROGRESS
def best_sentence_share(chain: Chain) -> float:
    """The most of the question that any one of its sentences has, with its title."""
    return max((chain.question.share(s | m.title) for m in chain.matches for s in m.sentences), default=nan)


@PROGRESS
def rows(chain: Chain) -> float:
    """How many of its passages are rows of a table."""
    return sum(passage.row is not None for passage in chain.passages)


@PROGRESS
def best_similarity(chain: Chain) -> float:
    """The highest of its passages' cosines with the question, by the index's transformer."""
    return max((match.similarity for match in chain.matches), default=nan)


@PROGRESS
def last_is_lead(chain: Chain) -> float:
    """Whether its last passage opens by defining its subject."""
    if not chain.steps:
        return nan
    last = chain.matches[-1].profile
    return not set(last.opening_terms).isdisjoint(last.subject_terms)
