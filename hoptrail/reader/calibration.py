"""What the gate's and the choice model's scores mean: when to abstain, and how sure to be."""

import math
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from hoptrail.core.files import read_json
from hoptrail.core.settings import Preset

CALIBRATION = "calibration.json"


class Scaling(BaseModel):
    """Platt scaling of the choice model's log-odds."""

    slope: float
    bias: float

    def probability(self, log_odds: float) -> float:
        return 1 / (1 + math.exp(-(self.slope * log_odds + self.bias)))


class Shortcut(BaseModel):
    """When the generator counts as sure, and what the choice model would say of its answer."""

    least_probability: float
    certain_above: float
    """Above this it is believed even where it seems to stop a step short."""
    weights: tuple[float, float, float]

    @staticmethod
    def terms(probability: float, chain_confidence: float) -> tuple[float, float, float]:
        return probability, chain_confidence, 1.0

    def log_odds(self, probability: float, chain_confidence: float) -> float:
        terms = self.terms(probability, chain_confidence)
        return sum(weight * term for weight, term in zip(self.weights, terms, strict=True))


class Calibration(BaseModel):
    least_gate: float
    """The gate's log-odds below which the chain is not worth reading."""
    least_support: float
    """The sum of that and the chosen answer's log-odds below which the answer is withheld."""
    presets: dict[Preset, Scaling]
    shortcuts: dict[Preset, Shortcut] = {}

    @classmethod
    def load(cls, folder: Path) -> Self:
        return read_json(folder / CALIBRATION, cls)

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=2) + "\n")
