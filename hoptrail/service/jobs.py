"""Rebuild jobs. Their state is in the index's folder, so it outlives a server and all replicas see it."""

import fcntl
import secrets
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock
from pydantic import BaseModel, Field

from hoptrail.core.errors import BusyIndexError, InputError, UnwritableIndexError
from hoptrail.core.settings import Settings
from hoptrail.index.build import Builder
from hoptrail.index.scanning import is_within
from hoptrail.runtime.encoder import AUTO_CHOICE, STATIC_CHOICE
from hoptrail.runtime.models import is_downloaded

JOB_ID = "[0-9]{8}T[0-9]{12}-[0-9a-f]{4}"

_KEPT_JOBS, _MAX_SOURCES = 50, 100

Name = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]


class JobRequest(BaseModel, extra="forbid"):
    action: Literal["build", "add"] = Field(default="build", description="As `index build` or `index add`.")
    sources: list[Name] = Field(
        default=["."],
        min_length=1,
        max_length=_MAX_SOURCES,
        description="Files or folders in the source folder.",
    )
    dense: bool = Field(default=True, description="For a build, add vectors.")
    embedder: Name | None = Field(
        default=None,
        description="For a build: `static`, `auto`, a model that the server has fetched, or one's folder "
        "in the source folder. Default: the index's own choice.",
    )

    def paths(self, source_dir: Path) -> list[Path]:
        """One refusal for all that is outside, so that it tells nothing of what is there."""
        for source in self.sources:
            if not is_within(source_dir / source, source_dir):
                raise InputError(f"{source} is not a file or folder inside the source folder.")
        return [source_dir / source for source in self.sources]

    def model(self, source_dir: Path) -> str | None:
        """Return the embedder. A caller can make the server neither download one nor look elsewhere."""
        if self.embedder is not None and (self.action != "build" or not self.dense):
            raise InputError("`embedder` is only for a build with vectors.")
        if self.embedder is None or self.embedder in (AUTO_CHOICE, STATIC_CHOICE):
            return self.embedder
        if is_within(folder := source_dir / self.embedder, source_dir) and folder.is_dir():
            return str(folder)
        if is_downloaded(self.embedder):
            return self.embedder
        raise InputError(
            f"{self.embedder} is not a folder inside the source folder, or a model that the server has; "
            "run `hoptrail models fetch --embedder NAME` there."
        )


class Stage(BaseModel):
    name: str
    done: int
    total: int | None


class Job(JobRequest, json_schema_serialization_defaults_required=True):
    id: str
    state: Literal["running", "cancelling", "succeeded", "failed", "cancelled"] = "running"
    started: datetime
    ended: datetime | None = None
    stage: Stage | None = None
    generation: str | None = Field(default=None, description="The one that it made.")
    notes: list[str] = Field(default=[], description="What it skipped, replaced or removed.")
    error: str | None = None

    @property
    def has_ended(self) -> bool:
        return self.state not in ("running", "cancelling")


@dataclass(frozen=True)
class JobFolder:
    path: Path

    @property
    def lock(self) -> Path:
        """Held for as long as the job's process lives. Unlike a process id, it cannot be mistaken."""
        return self.path / "alive.lock"

    @property
    def cancel_mark(self) -> Path:
        return self.path / "cancel"

    @property
    def log(self) -> Path:
        return self.path / "log.txt"

    def save(self, job: Job) -> None:
        (draft := self.path / "job.next").write_text(job.model_dump_json(), "utf-8")
        draft.replace(self.path / "job.json")

    def load(self) -> Job:
        alive = self._is_alive()  # first, because a job saves its outcome before it dies
        job = Job.model_validate_json((self.path / "job.json").read_bytes())
        if job.has_ended:
            return job
        if not alive:
            return job.model_copy(
                update={"state": "failed", "error": "Its process was killed; start it again."}
            )
        return job.model_copy(update={"state": "cancelling"}) if self.cancel_mark.exists() else job

    def _is_alive(self) -> bool:
        with self.lock.open("rb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            return False


@dataclass(frozen=True)
class Jobs:
    index: Path

    @property
    def _root(self) -> Path:
        return self.index / ".jobs"

    def all(self) -> list[Job]:
        names = sorted((folder.name for folder in self._root.glob("*/")), reverse=True)
        return [job for name in names if (job := self.find(name))]

    def find(self, id: str) -> Job | None:
        try:
            return JobFolder(self._root / id).load()
        except (FileNotFoundError, ValueError):  # never started, or cut short by a power failure
            return None

    def _check_idle(self) -> None:
        if running := next((job for job in self.all() if not job.has_ended), None):
            raise BusyIndexError(f"Job {running.id} is still running; wait for it, or cancel it.")

    def start(self, request: JobRequest, source_dir: Path) -> Job:
        request.paths(source_dir)
        request.model(source_dir)
        with self._writing():
            self._root.mkdir(exist_ok=True)
            with FileLock(self._root / "start.lock"):
                self._check_idle()
                for old in self.all()[_KEPT_JOBS - 1 :]:
                    shutil.rmtree(self._root / old.id, ignore_errors=True)
                return self._launch(request, source_dir)

    def cancel(self, job: Job) -> Job:
        with self._writing():
            (folder := JobFolder(self._root / job.id)).cancel_mark.touch()
        return folder.load()

    def roll_back(self, generation: str | None, settings: Settings) -> None:
        self._check_idle()
        with self._writing():
            Builder(self.index, settings).rollback(generation)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnwritableIndexError(f"This server cannot write to the index ({error.strerror}).") from None

    def _launch(self, request: JobRequest, source_dir: Path) -> Job:
        now = datetime.now(UTC)
        job = Job(**request.model_dump(), id=f"{now:%Y%m%dT%H%M%S%f}-{secrets.token_hex(2)}", started=now)
        (folder := JobFolder(self._root / job.id)).path.mkdir()
        places = (folder.path, self.index, source_dir.absolute())
        with folder.lock.open("wb") as lock, folder.log.open("wb") as log:
            fcntl.flock(lock, fcntl.LOCK_EX)
            folder.save(job)
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "hoptrail.service.rebuild", *map(str, places)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,  # it goes on when the server stops
            )
        threading.Thread(target=process.wait, daemon=True).start()
        return job
