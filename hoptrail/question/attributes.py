"""The everyday words by which a question may name a table's column."""

from hoptrail.core.text import terms

_SYNONYMS = [
    frozenset(terms(group))
    for group in (
        "start join hire hired begin began commence",
        "end leave left finish expire expiry",
        "born birth dob age older oldest elder eldest younger youngest",
        "release publish launch",
        "founded established opened built",
        "salary pay paid wage earn",
        "price cost fee cheaper cheapest expensive",
        "sales sold sell",
        "headcount people staff",
        "weight weigh mass heavier heaviest lighter lightest",
        "height taller tallest shorter shortest",
        "length duration longer longest shorter shortest",
        "size area capacity larger largest bigger biggest smaller smallest",
        "speed faster fastest slower slowest",
    )
]


def terms_for_column(header: str) -> set[str]:
    """Return a header's terms and their synonyms, so that "joined" names the column "Start date"."""
    own = set(terms(header))
    return own.union(*(group for group in _SYNONYMS if group & own))
