"""Features of a candidate answer, for choosing among the readers' answers."""

import re
from math import nan

from hoptrail.core.subjects import resemblance, subject
from hoptrail.core.text import term, terms, words
from hoptrail.reader.asking import Wanted, focus
from hoptrail.reader.hearing import Candidate, Source
from hoptrail.runtime.trees import Features

# A plain vote, which the trees start from.
_VOTES = {Source.WHOLE: 3, Source.STEP: 1, Source.HINT: 1, Source.SPAN: 1, Source.STEP_SPAN: 1}

CHOICE = Features[Candidate]()


@CHOICE.contrasted
def vote(c: Candidate) -> float:
    """The weighted mean of the sources' agreement with it."""
    heard = c.hearing.said
    return sum(_VOTES[s] * _agreement(c, s) for s in heard) / sum(_VOTES[s] for s in heard) if heard else nan


@CHOICE
def backers(c: Candidate) -> float:
    """The share of the sources whose best answer is much like it."""
    best = [readings[0].text or "" for readings in c.hearing.said.values() if readings]
    return sum(resemblance(c.text, text) > 0.5 for text in best) / len(best) if best else nan


@CHOICE.contrasted
def whole(c: Candidate) -> float:
    """Its probability under the generator that read the whole chain."""
    return c.support.get(Source.WHOLE, 0)


@CHOICE.contrasted
def whole_agreement(c: Candidate) -> float:
    """Its expected overlap with that generator's answer."""
    return _agreement(c, Source.WHOLE)


@CHOICE
def step_agreement(c: Candidate) -> float:
    """The same, with the answer to the last sub-question."""
    return _agreement(c, Source.STEP)


@CHOICE
def hint_agreement(c: Candidate) -> float:
    """The same, with the answer from the last passage and a hint."""
    return _agreement(c, Source.HINT)


@CHOICE
def span_agreement(c: Candidate) -> float:
    """The same, with the extractor's answer from the whole chain."""
    return _agreement(c, Source.SPAN)


@CHOICE
def step_span_agreement(c: Candidate) -> float:
    """The same, with the extractor's answer to the last sub-question."""
    return _agreement(c, Source.STEP_SPAN)


@CHOICE.contrasted
def steps_concur(c: Candidate) -> float:
    """The lesser of the two readers' agreement with it on the last sub-question."""
    if Source.STEP not in c.hearing.said:
        return nan
    return min(_agreement(c, Source.STEP), _agreement(c, Source.STEP_SPAN))


@CHOICE
def span_margin(c: Candidate) -> float:
    """How sure the extractor is that the chain has an answer, or of the values that were computed with."""
    return c.reading.confidence if c.hearing.computed else c.hearing.spans.margin


@CHOICE
def step_margin(c: Candidate) -> float:
    """How sure it is that the last passage answers the last sub-question."""
    return nan if c.hearing.computed or not c.hearing.step_spans else c.hearing.step_spans.margin


@CHOICE
def large_reader(c: Candidate) -> float:
    """Whether the whole chain was read by a larger generator than the steps."""
    return c.hearing.readers.main != c.hearing.readers.small


@CHOICE
def kind(c: Candidate) -> float:
    """Whether it is in no passage (0), a span (1), a yes or no (2), or computed (3)."""
    return ["generated", "span", "yes_no", "computed"].index(c.reading.kind)


@CHOICE
def fits_question(c: Candidate) -> float:
    """Whether it is the sort of thing that is asked for."""
    match c.hearing.wanted:
        case Wanted.YES_OR_NO:
            return c.text in ("yes", "no")
        case Wanted.OPTION:
            return in_question(c) >= 0.5
        case Wanted.DATE | Wanted.NUMBER:
            return bool(
                re.search(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b", c.text.lower())
            )
        case Wanted.PERSON | Wanted.PLACE:
            return not re.search(r"\d{3}", c.text) and (
                not c.text.islower() or c.hearing.passages[0].text.islower()
            )
    return nan


@CHOICE
def echoes_question(c: Candidate) -> float:
    """How much of it the question has, where the question offers no options."""
    return 0 if c.hearing.wanted is Wanted.OPTION else in_question(c)


@CHOICE
def is_bridge(c: Candidate) -> float:
    """How much it resembles a bridge."""
    bridges = () if c.hearing.computed else c.hearing.decomposition.bridges
    return max((resemblance(c.text, bridge) for bridge in bridges), default=nan)


@CHOICE
def is_step_answer(c: Candidate) -> float:
    """How much it resembles the answer to an earlier sub-question, which the question asks past."""
    steps = () if c.hearing.computed else c.hearing.decomposition.steps
    return max((resemblance(c.text, step.answer) for step in steps), default=nan)


@CHOICE
def left_to_ask(c: Candidate) -> float:
    """How many of the question's own terms the last sub-question keeps."""
    if c.hearing.computed or not c.hearing.decomposition.steps:
        return nan
    return len(set(terms(c.hearing.decomposition.rest)) & set(terms(c.hearing.question)))


@CHOICE
def is_subject(c: Candidate) -> float:
    """How much it resembles a passage's subject."""
    return max(resemblance(c.text, subject(passage)) for passage in c.hearing.passages)


@CHOICE
def place_in_chain(c: Candidate) -> float:
    """Whether only earlier passages have it (0), those and the last (1), or only the last (2)."""
    *earlier, last = [_states(passage.titled_text, c) for passage in c.hearing.passages]
    return nan if not earlier or not (last or any(earlier)) else last + (last and not any(earlier))


@CHOICE.contrasted
def focus_nearby(c: Candidate) -> float:
    """How much of what is asked for is in a sentence that has it."""
    asked = set(map(term, focus(c.hearing.question)))
    sentences = (p.text[start:end] for p in c.hearing.passages for start, end in p.sentences[:60])
    near = [len(asked.intersection(terms(sentence))) for sentence in sentences if c.text in sentence]
    return max(near) / len(asked) if near and asked else nan


@CHOICE.contrasted
def length(c: Candidate) -> float:
    """How many words it has."""
    return len(words(c.text))


@CHOICE
def hops(c: Candidate) -> float:
    """The chain's length."""
    return len(c.hearing.passages)


@CHOICE
def chain_confidence(c: Candidate) -> float:
    """The loop's confidence in the chain."""
    return c.hearing.trail.confidence


def in_question(c: Candidate) -> float:
    said = set(terms(c.text))
    return len(said.intersection(terms(c.hearing.question))) / len(said) if said else 0


def _agreement(c: Candidate, source: Source) -> float:
    if source not in c.hearing.said:
        return nan
    return sum(r.confidence * resemblance(c.text, r.text or "") for r in c.hearing.said[source])


def _states(text: str, c: Candidate) -> bool:
    return f" {' '.join(words(c.text))} " in f" {' '.join(words(text))} "
