"""A sentence with a blank, as a question, and its answer as the blank's filling."""

from hoptrail.core.text import BLANK, WORD, words


def blank_as_question(question: str) -> str:
    """So "Rusalka was composed by ___." asks "Rusalka was composed by what?"."""
    if not BLANK.search(question):
        return question
    return BLANK.sub("What" if BLANK.match(question) else "what", question).rstrip(" .?") + "?"


def fitted_to_blank(answer: str, question: str) -> str:
    """For "the ___ River", "the Vltava River" is "Vltava"."""
    blank, said = BLANK.search(question), words(answer)
    if not (blank and said):
        return answer
    before, after = words(question[: blank.start()]), words(question[blank.end() :])
    spans = [word.span() for word in WORD.finditer(answer)]
    lead = max(n for n in range(len(said)) if not n or said[:n] == before[-n:])
    tail = max(n for n in range(len(said) - lead) if not n or said[-n:] == after[:n])
    return answer[spans[lead][0] if lead else 0 : spans[-tail - 1][1] if tail else len(answer)]
