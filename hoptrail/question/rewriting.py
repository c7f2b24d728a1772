"""Rewriting what a user typed as one ordinary question that stands alone."""

from collections.abc import Sequence

from hoptrail.core.limits import check_question
from hoptrail.core.request import Turn
from hoptrail.question.blanks import blank_as_question
from hoptrail.question.follow_ups import standalone
from hoptrail.question.shortening import shortened


def rewritten(typed: str, history: Sequence[Turn]) -> str:
    return shortened(blank_as_question(standalone(check_question(typed), history)))
