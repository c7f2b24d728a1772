"""The process that runs one job: `rebuild JOB_FOLDER INDEX SOURCE_DIR`."""

import os
import re
import signal
import sys
import threading
import time
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hoptrail.core.errors import DamagedIndexError, HoptrailError
from hoptrail.core.files import shown
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map
from hoptrail.index.build import Builder
from hoptrail.index.folder import IndexFolder
from hoptrail.runtime.threads import model_threads, per_worker
from hoptrail.service.jobs import JobFolder, Stage

_SECONDS_BETWEEN_LOOKS = 0.2
_LISTED_PROBLEMS = 100


class _Run:
    def __init__(self, folder: JobFolder, index: Path, source_dir: Path) -> None:
        self._folder, self._index, self._source_dir = folder, IndexFolder(index), source_dir
        self._job, self._saved = folder.load(), 0.0

    def to_end(self) -> None:
        before = self._generation()
        ending: dict[str, Any]
        try:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            threading.Thread(target=self._stop_when_cancelled, daemon=True).start()
            try:
                ending = self._built()
            finally:
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
        except KeyboardInterrupt:
            now = self._generation()  # the request may have come a moment too late
            ending = {"state": "cancelled"} if now == before else {"state": "succeeded", "generation": now}
        except (HoptrailError, OSError) as error:
            ending = {"state": "failed", "error": self._without_own_paths(str(error))}
        except Exception as error:
            traceback.print_exc()
            log = self._folder.log.relative_to(self._index.path)
            ending = {
                "state": "failed",
                "error": f"{type(error).__name__}; see {log} in the index.",
            }
        self._save(**ending, ended=datetime.now(UTC), stage=None)

    def _generation(self) -> str | None:
        try:
            return self._index.current_generation()
        except DamagedIndexError:  # which a build mends
            return None

    def _built(self) -> dict[str, Any]:
        job, settings = self._job, per_worker(Settings.load(), 2)  # the other half of the cores answers
        run = task_map(model_threads(settings))
        builder = Builder(
            self._index.path,
            settings,
            job.dense,
            self._report,
            run,
            within=self._source_dir,
            embedder=job.model(self._source_dir),
        )
        outcome = (builder.build if job.action == "build" else builder.add)(job.paths(self._source_dir))
        notes = [*(f"Skipped {problem}" for problem in outcome.skipped[:_LISTED_PROBLEMS]), *outcome.notes()]
        notes = [self._without_own_paths(note) for note in notes]
        return {"state": "succeeded", "generation": outcome.manifest.generation, "notes": notes}

    def _without_own_paths(self, message: str) -> str:
        """Name files from the source folder, since a caller is not to learn where that is."""
        index, source_dir = self._index.path, self._source_dir
        names = {source_dir: "the source folder", index: "the index's folder"}
        names |= {folder.resolve(): name for folder, name in names.items()}
        for folder in sorted(names, key=lambda folder: -len(str(folder))):
            alone = rf"(?<![^\s('\"]){re.escape(str(folder))}"
            message = re.sub(rf"{alone}(?![\w-]|\.\w)", names[folder], re.sub(f"{alone}/", "", message))
        return shown(message)

    def _report(self, stage: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._saved >= _SECONDS_BETWEEN_LOOKS:
            self._save(stage=Stage(name=stage, done=done, total=total))

    def _save(self, **changes: Any) -> None:
        self._folder.save(self._job.model_copy(update=changes))
        self._saved = time.monotonic()

    def _stop_when_cancelled(self) -> None:
        while not self._folder.cancel_mark.exists():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    job_folder, index, source_dir = map(Path, sys.argv[1:])
    _Run(JobFolder(job_folder), index, source_dir).to_end()
