"""Features of a passage and the question, the same in every chain."""

from math import nan

from hoptrail.retriever.match import Match
from hoptrail.retriever.question import union
from hoptrail.runtime.trees import Features

MATCH = Features[Match]()

_TYPICAL_TERMS = 50


@MATCH.contrasted
def bm25(match: Match) -> float:
    """BM25, as a share of what the question's terms could earn."""
    question, profile = match.question, match.profile
    damping = 0.3 + 0.9 * profile.length / _TYPICAL_TERMS
    counts = ((place, profile.counts[question.terms[place]]) for place in question.places(match.mask))
    return sum(float(question.shares[place]) * count / (count + damping) for place, count in counts)


@MATCH.contrasted
def coverage(match: Match) -> float:
    """The share of the question that the passage has."""
    return match.question.share(match.mask)


@MATCH
def covered_rarity(match: Match) -> float:
    """The rarity of the question's terms that it has."""
    return match.question.rarity(match.mask)


@MATCH.contrasted
def soft_coverage(match: Match) -> float:
    """The share of the question that it has, or has a like word for."""
    return float(match.likeness @ match.question.shares)


@MATCH.contrasted
def sentence_coverage(match: Match) -> float:
    """The share of the question in its best sentence and its title."""
    return max(match.question.share(mask | match.title) for mask in match.sentences)


@MATCH
def opening_coverage(match: Match) -> float:
    """The share of the question in its first sentence."""
    return match.question.share(match.sentences[0])


@MATCH.contrasted
def pair_coverage(match: Match) -> float:
    """The share of the question that it has in the question's own word order."""
    return match.question.share(union(match.pairs))


@MATCH.contrasted
def name_coverage(match: Match) -> float:
    """The share of the question's capitalised terms that it has."""
    names, rarity = match.question.capitalised, match.question.rarity
    return rarity(match.mask & names) / rarity(names) if names else nan


@MATCH.contrasted
def cosine(match: Match) -> float:
    """The likeness of its topic to the question's."""
    return float(match.profile.topic @ match.question.topic)


@MATCH.contrasted
def title_coverage(match: Match) -> float:
    """The share of the question in its title."""
    return match.question.share(match.title | match.subject)


@MATCH
def subject_asked(match: Match) -> float:
    """How much of its subject the question has."""
    return (
        match.question.rarity(match.subject) / total
        if (total := sum(match.subject_rarities.values()))
        else nan
    )


@MATCH
def subject_in_order(match: Match) -> float:
    """Whether the question has its subject word for word."""
    return bool(match.subject) and match.profile.subject_phrase in match.question.phrase


@MATCH
def qualifier_asked(match: Match) -> float:
    """How much of the rest of its title, such as "(1936 film)", the question has."""
    rest = set(match.profile.title_terms) - set(match.profile.subject_terms)
    return len(rest & match.question.bits.keys()) / len(rest) if rest else nan


@MATCH.contrasted
def named_rarity(match: Match) -> float:
    """The rarity of the question's mention of its title."""
    return match.named.rarity if match.named else 0


@MATCH
def named_whole(match: Match) -> float:
    """Whether that mention is not a part of a longer title."""
    return match.named.mention.maximal if match.named else nan


@MATCH
def named_capitals(match: Match) -> float:
    """How much of that mention is capitalised."""
    return match.named.capitals if match.named else nan


@MATCH
def named_namesakes(match: Match) -> float:
    """How many passages go by that mention."""
    return min(len(match.named.mention.targets), 5) if match.named else nan


@MATCH
def opens_with_subject(match: Match) -> float:
    """How much of its subject it opens by defining, as the lead of an article does."""
    subject, opening = match.profile.subject_terms, match.profile.opening_terms
    return sum(t in opening for t in subject) / len(subject) if subject else nan


@MATCH
def title_in_text(match: Match) -> float:
    """How much of its title its text repeats."""
    return match.profile.title_in_text


@MATCH
def subject_rarity(match: Match) -> float:
    """How distinctive its subject is."""
    return sum(match.subject_rarities.values())


@MATCH
def passage_terms(match: Match) -> float:
    """How long it is."""
    return match.profile.length


@MATCH
def focus_likeness(match: Match) -> float:
    """How near it comes to the words that say what is asked for."""
    return match.question.focus_met(match.likeness)


@MATCH
def has_wanted_date(match: Match) -> float:
    """Where a date is asked for, the share of the question in its best sentence with a year."""
    if not match.question.wants_date:
        return nan
    return max(
        (match.question.share(match.sentences[at]) for at in match.profile.dated_sentences), default=-1
    )


@MATCH.contrasted
def similarity(match: Match) -> float:
    """Its cosine with the question by the index's transformer."""
    return match.similarity


@MATCH.contrasted
def telling_coverage(match: Match) -> float:
    """How much it has of the terms that set BM25's hits apart from each other."""
    return float(match.question.telling_shares @ match.question.selected(match.mask))


@MATCH.contrasted
def text_coverage(match: Match) -> float:
    """The share of the question in its text, without its headings."""
    return match.question.share(union(match.sentences))


@MATCH
def bm25_rank(match: Match) -> float:
    """Its place among BM25's hits for the question."""
    hits = match.question.bm25_hits
    return hits.index(match.number) if match.number in hits else nan


@MATCH
def is_row(match: Match) -> float:
    """Whether it is a row of a table."""
    return match.passage.row is not None
