"""Turning the choice and gate models' scores into the chance that an answer is right."""

import math
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from hoptrail.core.files import read_json
from hoptrail.core.settings import Preset

CALIBRATION = "calibration.json"


class Scaling(BaseModel):
    """Platt scaling, of two scores at once."""

    choice: float
    gate: float
    bias: float

    def probability(self, choice: float, gate: float) -> float:
        return 1 / (1 + math.exp(-(self.choice * choice + self.gate * gate + self.bias)))


class Calibration(BaseModel):
    least_gate: float
    """The gate's log-odds below which there is no answer."""
    presets: dict[Preset, Scaling]

    @classmethod
    def load(cls, folder: Path) -> Self:
        return read_json(folder / CALIBRATION, cls)

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=2) + "\n")
