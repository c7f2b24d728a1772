"""Features of the question alone: its shape hints at how many passages it needs, and how they connect."""

import re
from math import nan

from hoptrail.retriever.question import Question, union
from hoptrail.runtime.trees import Features

QUESTION = Features[Question]()

_AUXILIARIES = ("is", "are", "was", "were", "do", "does", "did", "has", "have", "can")
_ROLE = re.compile(r"\bthe \w+ (?:\w+ )?(?:of|who|where|that|which|whose)\b")
_ASKING_KINDS = {"who": 1, "whom": 1, "whose": 1, "where": 2, "when": 3, "how": 4, "why": 5, "which": 6}


@QUESTION
def question_terms(question: Question) -> float:
    """How many terms it has."""
    return len(question.terms)


@QUESTION
def question_rarity(question: Question) -> float:
    """How specific it is in all."""
    return question.rarity(question.everything)


@QUESTION
def rarest_term(question: Question) -> float:
    """The rarity of its rarest term."""
    return float(question.rarities.max(initial=0))


@QUESTION
def titles_named(question: Question) -> float:
    """How many distinctive titles it mentions."""
    return len({title.mask for title in question.titles if title.mention.maximal and title.rarity > 8})


@QUESTION
def plain_terms(question: Question) -> float:
    """How many of its terms are not part of a name."""
    titles = union(title.mask for title in question.titles if title.rarity > 8 and title.capitals != 0)
    return (question.everything & ~(titles | question.capitalised)).bit_count()


@QUESTION
def roles(question: Question) -> float:
    """How many times it describes something by its tie to another, as in "the director of"."""
    words = [word for word, typed in zip(question.folded, question.words, strict=True) if typed.islower()]
    return len(_ROLE.findall(" ".join(words)))


@QUESTION
def offers_choice(question: Question) -> float:
    """Whether it has an "or"."""
    return question.has("or")


@QUESTION
def conjunctions(question: Question) -> float:
    """How many times it says "and"."""
    return question.has("and")


@QUESTION
def compares(question: Question) -> float:
    """How many of its words set two things side by side."""
    return question.has("both", "same", "common", "share", "between", "than", "different")


@QUESTION
def opens_with_auxiliary(question: Question) -> float:
    """Whether it starts like a yes or no question."""
    return bool(question.folded) and question.folded[0] in _AUXILIARIES


@QUESTION
def asking_kind(question: Question) -> float:
    """Which question word it uses."""
    return nan if question.asking_at is None else _ASKING_KINDS.get(question.folded[question.asking_at], 0)


@QUESTION
def asking_place(question: Question) -> float:
    """How far in the question word stands."""
    return nan if question.asking_at is None else question.asking_at / len(question.words)


@QUESTION
def relative_clauses(question: Question) -> float:
    """How many relative pronouns it has besides the question word."""
    pronouns = ("that", "which", "who", "whose", "whom", "where", "when")
    return sum(word in pronouns for at, word in enumerate(question.folded) if at != question.asking_at)


@QUESTION
def descriptions(question: Question) -> float:
    """How many times "the" or "a" introduces something."""
    return question.has("the", "a", "an", "this")


@QUESTION
def possessives(question: Question) -> float:
    """How many times "of" or "'s" relates one thing to another."""
    return question.has("of", "s")
