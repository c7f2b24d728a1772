"""A run's folder: what the run is, and each result as it comes, so that a killed run goes on."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from hoptrail.core.answer import Answer, SearchResult
from hoptrail.core.errors import InputError, first_problem
from hoptrail.core.files import read_json, read_json_lines
from hoptrail.core.trail import Retrieval

RECORD, RESULTS, SCORES, FIGURES = "run.json", "results.jsonl", "scores.json", "figures.jsonl"
REPORT, TREC_RUN, TREC_LABELS = "report.html", "run.trec", "qrels.txt"

_DERIVED = (SCORES, FIGURES, REPORT, TREC_RUN, TREC_LABELS, "predictions.json", "predictions.jsonl")


@dataclass(frozen=True)
class RunFolder:
    path: Path

    def record(self) -> dict[str, Any]:
        if not (self.path / RECORD).exists():
            raise InputError(f"{self.path} is not a run: it has no {RECORD}. Name the --out of an `eval`.")
        return read_json(self.path / RECORD, dict[str, Any])

    @contextmanager
    def running(self, record: Mapping[str, Any], restart: bool) -> Iterator[None]:
        """Be its only writer. Results that are there must have come from the same `record`."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / ".lock", blocking=False):
                self._claim(record, restart)
                yield
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}; wait for it, or name another folder."
            ) from None

    def results(self, answers: bool = True) -> dict[str, Retrieval]:
        """Without `answers`, only what the loop found."""
        answer, search, retrieval = TypeAdapter(Answer), TypeAdapter(SearchResult), TypeAdapter(Retrieval)
        found = {}
        for number, line in enumerate(self._lines(), 1):
            try:
                fields = json.loads(line)
                result = (answer if answers and "kind" in fields else search).validate_python(fields)
                found[fields["id"]] = retrieval.validate_python(fields["retrieved"] | {"result": result})
            except (ValueError, KeyError, TypeError) as error:
                cause = first_problem(error) if isinstance(error, ValidationError) else error
                raise InputError(
                    f"{self.path / RESULTS}, line {number} is damaged ({cause}); delete that line."
                ) from None
        return found

    def count(self) -> int:
        return sum(1 for _ in self._lines())

    def add(self, id: str, found: Retrieval) -> None:
        retrieved = {name: value for name, value in asdict(found).items() if name != "result"}
        with (self.path / RESULTS).open("a") as file:
            file.write(json.dumps({"id": id} | found.result.to_dict() | {"retrieved": retrieved}) + "\n")

    def figures(self) -> dict[str, dict[str, float]]:
        if not (self.path / FIGURES).exists():
            raise InputError(f"{self.path} has no scores; finish the run, on questions that have labels.")
        return {line.pop("id"): line for line in read_json_lines(self.path / FIGURES, dict[str, Any])}

    def write(self, name: str, text: str) -> Path:
        (draft := self.path / f".{name}.next").write_text(text, "utf-8", errors="replace")
        return draft.replace(self.path / name)

    def write_json(self, name: str, value: Any) -> Path:
        return self.write(name, json.dumps(value, indent=2) + "\n")

    def write_lines(self, name: str, values: Iterable[Any]) -> Path:
        return self.write(name, "".join(json.dumps(value) + "\n" for value in values))

    def _lines(self) -> Iterator[bytes]:
        """The whole ones: a kill may cut the last one short."""
        with (self.path / RESULTS).open("rb") as file:
            yield from (line for line in file if line.endswith(b"\n"))

    def _claim(self, record: Mapping[str, Any], restart: bool) -> None:
        results = self.path / RESULTS
        if results.exists() and results.stat().st_size and not restart:
            known = (self.path / RECORD).exists()
            if change := next(_differences(self.record(), record), None) if known else "unknown settings":
                raise InputError(
                    f"{self.path} holds a run with {change}. Name another folder, or pass --restart."
                )
        results.touch()
        os.truncate(results, 0 if restart else sum(map(len, self._lines())))
        # An earlier run's would pass for this one's.
        for name in _DERIVED if (self.path / RECORD).exists() else ():
            (self.path / name).unlink(missing_ok=True)
        self.write_json(RECORD, record)


def _differences(earlier: Mapping[str, Any], now: Mapping[str, Any], place: str = "") -> Iterator[str]:
    """A file may move, so its `path` is only a note."""
    for name in dict.fromkeys([*now, *earlier]):
        was, wanted = earlier.get(name), now.get(name)
        if isinstance(was, dict) and isinstance(wanted, dict):
            yield from _differences(was, wanted, f"{place}{name} ")
        elif was != wanted and name != "path":
            yield f"{place}{name} {json.dumps(was)}, not {json.dumps(wanted)}"
