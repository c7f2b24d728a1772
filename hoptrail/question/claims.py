"""A claim to be checked, as a yes-or-no question: "Holt keeps bees, doesn't she?" or "True or false: ..."."""

import re

from hoptrail.core.phrasing import VERB, as_inverted
from hoptrail.core.text import STOP_WORDS, split_sentences

# It has only stop words, so it adds nothing to the search, as "Is it true that" would.
_OPENING = "Is it so that"
_EITHER_WAY = r"(?:(?:true|right|correct|yes) ?(?:or|/) ?(?:false|wrong|incorrect|no|not)|t/f|y/n)"
_PAUSE = r"(?: ?[,:;.?!–—]| --?)"
_REQUEST = re.compile(
    rf"(?:(?:is (?:this|it|the following)(?: statement)? )?{_EITHER_WAY}(?:{_PAUSE}| that)|true or false"
    r"|(?:is (?:this|it|the following)(?: statement)? (?:true|correct|right)|fact[ -]check|true)(?: ?[:?])"
    r"|(?:please )?(?:confirm|verify|check|tell me) (?:that|whether|if)) (?=.*\w \S)",
    re.IGNORECASE,
)
_TAG = re.compile(
    rf"(?:{_PAUSE} \(?{_EITHER_WAY}\)?| \({_EITHER_WAY}\)"
    rf"|{_PAUSE} (?:(?:is(?:n['’]t)? (?:that|this|it)|am i) )?(?:right|correct|true|so|yes|no)(?= ?\?)"
    rf"|(?:{_PAUSE} {VERB}|{_PAUSE}? (?:{VERB}n|can|won)['’]?t) (?:i|you|he|she|it|we|they|there)(?: not)?"
    r")[ ?.!]*$",
    re.IGNORECASE,
)
# "When I travel" opens a claim, and "When do I travel" a question.
_OPEN_QUESTION = re.compile(
    rf"(?:what|which|who|whose|why|how)\b|(?:when|where) {VERB}\b|(?:in|on|at|to) wh\w+ |(?:if|when) [^,]*$",
    re.IGNORECASE,
)


def claim_as_question(typed: str) -> str:
    """Return "Is it so that Holt keeps bees?" for such a claim, and anything else as it is."""
    if request := _REQUEST.match(typed):
        return _asked(typed[request.end() :]) or typed
    tag = _TAG.search(typed)
    if not (tag and (sentences := split_sentences(typed[: tag.start()]))):
        return typed
    last = sentences[-1][0]
    asked = _asked(typed[last : tag.start()])
    return typed[:last] + asked if asked else typed


def _asked(claim: str) -> str | None:
    claim = claim.rstrip(" ?.!")
    if quoted := re.fullmatch(r'["“]([^"“”]+?)\.?["”]', claim):
        claim = quoted[1]
    claim = re.sub(r"^(?:so|and|but),? ", "", claim, flags=re.IGNORECASE)
    first, _, rest = claim.partition(" ")
    if not rest or _OPEN_QUESTION.match(claim):
        return None
    if as_inverted(claim):
        return f"{claim}?"
    is_common_word = first.lower() in STOP_WORDS and first != "I"
    return f"{_OPENING} {first.lower() if is_common_word else first} {rest}?"
