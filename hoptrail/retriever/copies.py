"""Keeping copies of one passage from crowding out the others."""

from dataclasses import dataclass, field

from hoptrail.retriever.match import Match

_LEAST_SHARED_TERMS = 0.8
# A second near copy may be the version that disagrees.
_NEAR_COPIES = 2


@dataclass
class Copies:
    """The passages that have been proposed for one question. The first of any copies stands for the rest."""

    _admitted: list[Match] = field(default_factory=list)
    _verdicts: dict[Match, bool] = field(default_factory=dict)

    def admits(self, match: Match) -> bool:
        if match not in self._verdicts:
            copies = [other for other in self._admitted if _adds_nothing(match, other)]
            is_exact = any(other.passage.text == match.passage.text for other in copies)
            self._verdicts[match] = not is_exact and len(copies) < _NEAR_COPIES
            if self._verdicts[match]:
                self._admitted.append(match)
        return self._verdicts[match]


def _adds_nothing(match: Match, other: Match) -> bool:
    """Say whether a passage repeats another, and has no more of the question in its text or its headings."""
    ours, theirs = match.profile, other.profile
    if match.mask & ~other.mask or min(ours.length, theirs.length) < _LEAST_SHARED_TERMS * max(
        ours.length, theirs.length
    ):
        return False
    if match.passage.text == other.passage.text:
        return match.passage.section == other.passage.section
    shared = ours.wording & theirs.wording
    # Rows, and short articles that follow one pattern, are alike and yet about different things.
    if match.passage.row or (ours.wording - shared).intersection(ours.subject_terms):
        return False
    return len(shared) >= _LEAST_SHARED_TERMS * len(ours.wording | theirs.wording)
