"""Fitting the gate and the choice model on what the readers say, and calibrating them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.deadline import Deadline
from hoptrail.core.errors import InputError
from hoptrail.core.limits import DEFAULT_TOP
from hoptrail.core.settings import Preset, Settings
from hoptrail.core.trail import Trail
from hoptrail.eval.answers import RIGHT_ABOVE, best_overlap
from hoptrail.reader.calibration import Calibration, Scaling, Shortcut
from hoptrail.reader.features.choice import CHOICE
from hoptrail.reader.features.gate import GATE
from hoptrail.reader.hearing import Hearing
from hoptrail.reader.loading import load_readers
from hoptrail.reader.panel import COMPUTED_GATE
from hoptrail.retriever.review import Reviewer
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.trees import Trees
from hoptrail.train.episodes import Episode
from hoptrail.train.reviews import cheap_loop
from hoptrail.train.table import Table
from hoptrail.train.withholding import without_passages, without_sentences

# Chosen by cross-validation on the training questions.
GATE_OPTIONS = {
    "num_iterations": 250,
    "learning_rate": 0.03,
    "num_leaves": 6,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
}
CHOICE_OPTIONS = GATE_OPTIONS | {"objective": "cross_entropy", "num_leaves": 12, "min_data_in_leaf": 30}

# Of the calibration questions, whose answers are all in their corpus: the shares that are read, and answered.
_READ_SHARE, _ANSWERED_SHARE = 0.96, 0.875
# On HotpotQA's tuning questions, the other readers add under a point of F1 above these.
_SURE = {Preset.ACCURATE: 0.7, Preset.FAST: 0.4}
# On those and on 2Wiki's and MuSiQue's training questions, only the small generator is sure of a bridge.
_CERTAIN = {Preset.ACCURATE: 0.85, Preset.FAST: 1.0}
_NEWTON_STEPS, _PRIOR_WEIGHT = 50, 2.0


@dataclass(frozen=True)
class Heard:
    gate: Table
    """One row, or none where the answer was computed or there was no chain."""
    choices: dict[Preset, Table]
    """A row for each candidate, labelled with its F1."""


class Withheld(Enum):
    NOTHING = auto()
    PASSAGE = auto()
    SENTENCE = auto()


def _trail(settings: Settings, scratch: Path, withheld: Withheld, episode: Episode) -> Trail | None:
    reviewer = Reviewer.load(scratch, load_cross_encoder(scratch, settings))
    loop = replace(cheap_loop(scratch, episode.fold), reviewer=reviewer)
    question = episode.analyzed(settings)
    if withheld is Withheld.PASSAGE:
        question = without_passages(question, episode.telling)
    *_, beam = loop.gather(question, Deadline())
    if withheld is Withheld.SENTENCE:
        found = [match.passage for match, _ in beam.ranking()[:DEFAULT_TOP]]
        if not (lacking := without_sentences(question, found, episode.answers[0])):
            return None
        *_, beam = loop.gather(lacking, Deadline())
    return beam.trail() if beam.best.steps else None


def hear(settings: Settings, scratch: Path, withheld: Withheld, episode: Episode) -> Heard:
    """A run with the `accurate` preset serves `fast` too, at the cost of one more small reading."""
    if (trail := _trail(settings, scratch, withheld, episode)) is None:
        return Heard(Table.of(GATE.names, [], [], episode.fold), {})
    settings = settings.model_copy(update={"weights_dir": scratch})  # for the new clause model
    hearing, choices = Hearing(episode.question, trail, load_readers(settings)), {}
    gated = [] if hearing.computed else [hearing]
    answerable = episode.telling <= {passage.source for passage in trail.passages}
    gate = Table.of(GATE.names, [GATE.matrix(gated)], [answerable] * len(gated), episode.fold)
    for preset in dict.fromkeys([settings.preset, Preset.FAST]) if withheld is Withheld.NOTHING else ():
        hearing = hearing.with_readers(load_readers(settings.model_copy(update={"preset": preset})))
        overlaps = [best_overlap(candidate.text, episode.answers).f1 for candidate in hearing.candidates]
        choices[preset] = Table.of(CHOICE.names, [CHOICE.matrix(hearing.candidates)], overlaps, episode.fold)
    return Heard(gate, choices)


def calibrated(heard: Sequence[Heard], gate: Trees, chooser: Trees) -> Calibration:
    """From questions that neither model has seen. The thresholds are those for the first preset heard."""
    heard = [one for one in heard if one.choices and all(len(table.rows) for table in one.choices.values())]
    if not heard:
        raise InputError("No question to calibrate on got an answer; name more or larger files.")
    gates = np.array([gate.log_odds(h.gate.rows)[0] if len(h.gate.rows) else COMPUTED_GATE for h in heard])
    best, presets, shortcuts = {}, {}, {}
    for preset in heard[0].choices:
        tables = [one.choices[preset] for one in heard]
        odds = [chooser.log_odds(table.rows) for table in tables]
        right = [table.labels[its.argmax()] > RIGHT_ABOVE for table, its in zip(tables, odds, strict=True)]
        best[preset] = np.array([its.max() for its in odds])
        presets[preset] = _scaling(best[preset], np.array(right))
        shortcuts[preset] = _shortcut(tables, odds, preset)
    least_gate = float(np.quantile(gates, 1 - _READ_SHARE))
    support = gates + next(iter(best.values()))
    least_support = float(
        np.quantile(np.where(gates < least_gate, support.min(), support), 1 - _ANSWERED_SHARE)
    )
    return Calibration(
        least_gate=round(least_gate, 3),
        least_support=round(least_support, 3),
        presets=presets,
        shortcuts=shortcuts,
    )


def _shortcut(tables: Sequence[Table], odds: Sequence[NDArray[np.float64]], preset: Preset) -> Shortcut:
    """Least squares, from what is known of the first answer to the choice model's log-odds for it."""
    columns = [CHOICE.names.index(name) for name in ("whole", "chain_confidence")]
    rows = np.array([Shortcut.terms(*table.rows[0, columns]) for table in tables])
    proposed, targets = rows[:, 0] > 0, np.array([its[0] for its in odds])
    weights = np.linalg.lstsq(rows[proposed], targets[proposed])[0]
    return Shortcut(
        least_probability=_SURE[preset], certain_above=_CERTAIN[preset], weights=weights.round(3).tolist()
    )


def _scaling(odds: NDArray[np.float64], right: NDArray[np.bool]) -> Scaling:
    """Logistic regression, drawn towards the choice model's own estimate where the questions are few."""
    rows, prior = np.column_stack([odds, np.ones(len(odds))]), np.array([1.0, 0.0])
    weights = prior.copy()
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-rows @ weights))
        gradient = rows.T @ (chances - right) + _PRIOR_WEIGHT * (weights - prior)
        curvature = (rows.T * chances * (1 - chances)) @ rows + _PRIOR_WEIGHT * np.eye(2)
        weights -= np.linalg.solve(curvature, gradient) / 2
    slope, bias = weights.round(3).tolist()
    return Scaling(slope=slope, bias=bias)
