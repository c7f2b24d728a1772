"""Rebuilding the index and rolling it back, for whoever has the admin key."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Request, Response
from pydantic import BaseModel, Field

from hoptrail.index.inspection import Description, describe
from hoptrail.service.guards import CHALLENGE, bears
from hoptrail.service.jobs import JOB_ID, Job, JobRequest, Jobs
from hoptrail.service.problems import documented
from hoptrail.service.state import Shared


async def _jobs(service: Shared, request: Request) -> Jobs:
    if service.settings.admin_key is None:
        raise HTTPException(403, "The job routes are off; start the server with HOPTRAIL_ADMIN_KEY.")
    if not bears(request.headers, service.settings.admin_key):
        raise HTTPException(401, "This needs the admin key, as `Authorization: Bearer KEY`.", CHALLENGE)
    request.state.is_admin = True
    if service.live.folder is None:
        raise HTTPException(403, "The sample corpus cannot be changed; start the server with --index.")
    return Jobs(service.live.folder.path)


Admitted = Annotated[Jobs, Depends(_jobs)]


def _job(job_id: Annotated[str, Path(pattern=f"^{JOB_ID}$")], jobs: Admitted) -> Job:
    if job := jobs.find(job_id):
        return job
    raise HTTPException(404, f"There is no job {job_id}.")


Named = Annotated[Job, Depends(_job)]


class Rollback(BaseModel, extra="forbid"):
    generation: str | None = Field(None, max_length=64, description="Default: the one before.")


router = APIRouter(tags=["jobs"], dependencies=[Depends(_jobs)], responses=documented(503))


@router.post("/v1/jobs", status_code=202, responses=documented(400, 408, 409, 413, 422))
def start_job(
    jobs: Admitted, service: Shared, response: Response, body: Annotated[JobRequest | None, Body()] = None
) -> Job:
    """Index files of the source folder, in a process of its own. The server then swaps to the result."""
    if service.settings.source_dir is None:
        raise HTTPException(403, "Jobs have no folder to read; start the server with HOPTRAIL_SOURCE_DIR.")
    job = jobs.start(body or JobRequest(), service.settings.source_dir)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@router.get("/v1/jobs")
def list_jobs(jobs: Admitted) -> list[Job]:
    """The latest jobs, the newest first."""
    return jobs.all()


@router.get("/v1/jobs/{job_id}", responses=documented(404, 422))
def watch_job(job: Named) -> Job:
    """A job's state and progress."""
    return job


@router.post("/v1/jobs/{job_id}/cancel", status_code=202, responses=documented(404, 409, 422))
def cancel_job(job: Named, jobs: Admitted) -> Job:
    """Stop a job. The index stays as it was, unless the job has just finished."""
    if job.has_ended:
        raise HTTPException(409, f"Job {job.id} has already ended: it is {job.state}.")
    return jobs.cancel(job)


@router.get("/v1/index")
def describe_index(jobs: Admitted) -> Description:
    """The index, with the generations that it keeps."""
    return describe(jobs.index)


@router.post("/v1/index/rollback", responses=documented(400, 408, 409, 413, 422))
def roll_back(
    jobs: Admitted, service: Shared, body: Annotated[Rollback | None, Body()] = None
) -> Description:
    """Serve an earlier generation again."""
    jobs.roll_back(body.generation if body else None, service.live.settings)
    return describe(jobs.index)
