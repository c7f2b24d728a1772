"""A yes-or-no question about two things, as one about each. Asked of both at once, a reader leans to yes."""

import re
from collections.abc import Sequence

from hoptrail.core.passage import Passage
from hoptrail.core.subjects import mentions
from hoptrail.question.analysis import analyze
from hoptrail.question.answer_type import AnswerType
from hoptrail.question.operands import frame
from hoptrail.question.wording import COMPARING, NEGATION, any_of, has, without

_PAIR = r"@0,? and (?:the )?@1"
_BETWEEN_THEM = any_of(
    r"same different differ\w* shar\w+ common other another similar alike equal\w* together related between "
    r"either neither respectively one met meet marr\w+ neighbou?r\w* siblings brothers sisters twins cousins "
    "colleagues rivals friends partners contemporaries"
)
_BOTH = any_of("both(?:_of)? each")
_SINGULAR = {"are": "Is", "were": "Was", "do": "Does", "have": "Has"}


def about_each(question: str, passages: Sequence[Passage]) -> list[tuple[str, Sequence[Passage]]]:
    """Each question with its passages, or none if the two cannot be taken apart."""
    if (
        analyze(question).answer_type is not AnswerType.YES_OR_NO
        or len((asked := frame(question, passages)).sides) != 2
    ):
        return []
    pair, (one, other) = has(_PAIR, asked.text), asked.sides
    if not (pair and one.own and other.own) or has(f"{_BETWEEN_THEM}|{NEGATION}|{COMPARING}", asked.text):
        return []
    # Without "both", it may be about the two together, as in "Were A and B married?". A passage would say so.
    linked = (any(mentions(a.name, p.text)) for a, b in ((one, other), (other, one)) for p in b.passages)
    if not has(_BOTH, asked.text) and any(linked):
        return []
    text = re.sub(r"^\w+", lambda verb: _SINGULAR.get(verb[0].lower(), verb[0]), without(_BOTH, asked.text))
    # A passage of neither, such as an author's, may be what either needs.
    return [
        (text.replace(pair[0], side.name), [p for p in passages if p not in rest.passages])
        for side, rest in ((one, other), (other, one))
    ]
