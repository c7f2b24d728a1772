"""Relations that a pattern can spot in a paragraph, with model-written ways to ask for them."""

import re
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Relation:
    cue: str
    """A pattern for the words that come just before the value."""
    descriptions: tuple[str, ...]
    """Phrases that stand for the value, given the subject."""
    questions: tuple[str, ...]

    def value_in(self, text: str) -> str | None:
        found = self._pattern.search(text)
        return found[1] if found else None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?:{self.cue}) (?:the )?({_NAME})")


_NAME = r"[A-Z0-9][\w'-]*(?: (?:of |de |van |von )?[A-Z][\w'-]*)*"

RELATIONS = (
    Relation(
        "directed by",
        ("the director of {}", "the person who directed {}"),
        ("Who directed {}?", "Who was the director of {}?"),
    ),
    Relation(
        r"(?:novel|book|play|story) (?:written )?by(?: \w+ (?:author|writer|novelist))?",
        ("the author of {}", "the writer who wrote {}"),
        ("Who wrote {}?",),
    ),
    Relation(
        r"(?:album|song|single) by(?: (?:the )?\w+ (?:\w+ )?(?:band|singer|group|rapper))?",
        ("the performer of {}", "the artist that recorded {}"),
        ("Who recorded {}?", "Which artist released {}?"),
    ),
    Relation(
        "composed by|music by",
        ("the composer of {}",),
        ("Who composed {}?", "Who wrote the music of {}?"),
    ),
    Relation(
        "designed by(?: architect)?",
        ("the designer of {}", "the architect of {}"),
        ("Who designed {}?",),
    ),
    Relation(
        r"(?:founded|established) (?:in \d+ )?by",
        ("the founder of {}", "the person who founded {}"),
        ("Who founded {}?", "By whom was {} established?"),
    ),
    Relation(
        "(?:created|developed) by",
        ("the creator of {}", "the developer of {}"),
        ("Who created {}?", "Who developed {}?"),
    ),
    Relation(
        r"[Bb]orn (?:(?:on )?[\w ,]{8,18}\d,? )?in",
        ("the birthplace of {}", "the city where {} was born", "the town in which {} was born"),
        ("Where was {} born?", "In which town was {} born?"),
    ),
    Relation(
        "(?:based|headquartered|formed) in",
        ("the city where {} is based", "the home town of {}"),
        ("Where is {} based?", "In which city is {} based?"),
    ),
    Relation(
        "named (?:after|for)",
        ("the namesake of {}", "the person that {} is named after"),
        ("Who is {} named after?", "What is {} named for?"),
    ),
    Relation(
        "(?:son|daughter) of",
        ("the father of {}", "the parent of {}"),
        ("Whose child was {}?", "Who was the father of {}?"),
    ),
    Relation(
        "married(?: to)?|wife of|husband of",
        ("the spouse of {}", "the person who married {}"),
        ("Who did {} marry?", "Who is the spouse of {}?"),
    ),
    Relation(
        "owned by|subsidiary of",
        ("the owner of {}", "the company that owns {}"),
        ("Who owns {}?", "Which company owns {}?"),
    ),
    Relation(
        "(?:studied|educated) at|graduated from|attended",
        ("the school that {} attended", "the university where {} studied"),
        ("Where did {} study?", "Which school did {} attend?"),
    ),
    Relation(
        "(?:banks?|mouth|confluence) of|(?:lies|situated|located) on",
        ("the river on which {} lies", "the river that flows through {}"),
        ("On which river is {}?", "Which river flows through {}?", "On which river lies {}?"),
    ),
    Relation(
        "tributary of|flows into|empties into",
        ("the water that {} flows into",),
        ("What does {} flow into?", "Where does {} end?"),
    ),
    Relation(
        "(?:city|town|village|municipality|commune) in",
        ("the region that contains {}", "the area in which {} lies"),
        ("In which region is {}?", "Where is {} located?"),
    ),
    Relation(
        "(?:capital|seat)(?: and largest city)? is",
        ("the capital of {}",),
        ("What is the capital of {}?",),
    ),
    Relation("population (?:of|was)", (), ("What is the population of {}?", "How many people live in {}?")),
    Relation("(?:founded|established) in", (), ("When was {} founded?", "In what year was {} established?")),
    Relation("released (?:in|on)", (), ("When was {} released?", "When did {} come out?")),
)

COMPARISONS = {
    r"\b\d{4} (?:\w+ )*film\b": ("Which film came out earlier, {} or {}?", "Was {} released before {}?"),
    r"\(born [\w ,]+\d{4}\)": ("Who is older, {} or {}?", "Who was born first, {} or {}?"),
}
"""For a pattern that two paragraphs both match, the questions that compare them."""
