"""Rewriting what a user typed as one ordinary question that stands alone."""

from collections.abc import Sequence

from hoptrail.core.limits import check_question
from hoptrail.core.request import Turn
from hoptrail.question.blanks import blank_as_question
from hoptrail.question.claims import claim_as_question
from hoptrail.question.follow_ups import Context, standalone
from hoptrail.question.keywords import keywords_as_question
from hoptrail.question.shortening import shortened


def rewritten(typed: str, history: Sequence[Turn]) -> str:
    """Return the text that is searched and read. An ordinary question is returned as it is."""
    context = Context()
    for turn in history:
        context = context.after(_in_context(turn.question, context), turn.answer)
    return _in_context(typed, context)


def _in_context(typed: str, context: Context) -> str:
    # The tag goes first, because its pronoun is no follow-up's.
    question = standalone(claim_as_question(check_question(typed)), context)
    return shortened(keywords_as_question(blank_as_question(question)))
