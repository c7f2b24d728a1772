"""R4C's derivations: for a HotpotQA question, several people's triples, each with the sentence behind it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hoptrail.core.answer import Triple
from hoptrail.core.files import read_json
from hoptrail.eval.answers import Overlap, normalized

Derivation = list[tuple[str, int, Triple]]


def read_derivations(path: Path) -> dict[str, list[Derivation]]:
    return read_json(path, dict[str, list[Derivation]])


def derivation_overlap(text: str, derivations: Sequence[Derivation]) -> float:
    """The F1 of a text's words against those of the nearest derivation."""
    said = Counter(normalized(text).split())
    written = (" ".join(part for *_, triple in derivation for part in triple) for derivation in derivations)
    return max((Overlap.of(said, Counter(normalized(gold).split()), False).f1 for gold in written), default=0)
