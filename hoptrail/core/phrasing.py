"""Questions that open with their verb."""

import re
from dataclasses import dataclass

AUXILIARY = r"(?:is|was|are|were|do|does|did|has|have|had|can|could|will|would|should)"
QUESTION_WORD = r"(?:what|which|who|whom|whose|when|where|why|how)\b"
VERB = rf"(?:{AUXILIARY}|am|may|might|must|shall)"
"""Any verb that may open a question."""
TELLING = (
    r"(?:tell|know|known|say|ask|name|list|give|explain|remember|remind|recall|find|show|describe|summari[sz]e"
    r"|provide|identify|check|look|help|state|mention|idea)"
)
WHOLE_CLAIM = re.compile(r"it (?:so|true|correct|the case) that ", re.IGNORECASE)
"""What follows it is one claim, whatever words it has."""

_NAME_OR_MONTH = r"(?-i:(?:Will|May) (?:\d|[A-Z][a-z]+['’]s\b|[A-Z][^?]*$))"
# A capital tells a new sentence from "Apple Inc. is".
_OPENING_VERB = re.compile(
    rf"(?:^|(?<=\w\w[.?!] )(?=(?-i:[A-Z])))(?!{_NAME_OR_MONTH})({VERB})(?:n?['’]t)? ", re.IGNORECASE
)
_REQUEST = re.compile(
    rf"(?:(?:you|(?:any|some)(?:one|body)) (?:please |happen to )?{TELLING}|I (?:know|ask))\b"
    r"(?! (?:me |us )?(?:if|whether)\b)",
    re.IGNORECASE,
)
_EMBEDDED = re.compile(rf"\b{TELLING} (?:me |us )?{QUESTION_WORD}")
_RELATIVE = re.compile(
    r"(?:\b(?:the|an?|both)(?: [\w-]+){1,3}(?<! of)(?<! by) (?:who|whom|whose|which)|(?<=\w )(?:where|when))"
    r"(?= \S+ \S)|, (?:who|whose|which)\b(?=.*,)"
)


@dataclass(frozen=True, slots=True)
class Inverted:
    lead: str
    """Any sentences before the one that asks."""
    verb: str
    """Without a "n't", as "Isn't it?" asks the same as "Is it?"."""
    claim: str

    @property
    def text(self) -> str:
        return f"{self.lead}{self.verb} {self.claim}"


def as_inverted(question: str) -> Inverted | None:
    """If its last sentence opens with a verb, and is neither a request nor has a question word of its own."""
    if not (verbs := list(_OPENING_VERB.finditer(question))):
        return None
    lead, claim = question[: verbs[-1].start()], question[verbs[-1].end() :]
    if WHOLE_CLAIM.match(claim):
        return Inverted(lead, verbs[-1][1], claim)
    # Within a sentence, one with a capital belongs to a name.
    asking = re.search(rf"(?:^|[.?!] )(?i:{QUESTION_WORD})|\b{QUESTION_WORD}", _RELATIVE.sub("", question))
    if asking or _REQUEST.match(claim) or _EMBEDDED.search(claim):
        return None
    return Inverted(lead, verbs[-1][1], claim)
