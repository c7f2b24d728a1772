import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from hoptrail.index.build import Builder

QUESTION = {"question": "Who runs the Ledger team?"}


@dataclass
class Site:
    index: Path
    sources: Path

    def write(self, manager):
        (self.sources / "ledger.txt").write_text(f"The Ledger team is run by {manager}.")

    @contextmanager
    def slow_source(self):
        """A build that reads it waits until it is closed."""
        os.mkfifo(pipe := self.sources / "slow.jsonl")
        try:
            yield {"sources": [pipe.name], "action": "add"}, pipe
        finally:
            pipe.unlink()


@pytest.fixture(scope="module")
def site(tmp_path_factory, settings):
    root = tmp_path_factory.mktemp("site")
    (site := Site(root / "index", root / "sources")).sources.mkdir()
    (root / "secret.txt").write_text("The vault code is Zanzibar.")
    site.write("Mira Holt")
    Builder(site.index, settings).build([site.sources])
    return site


@pytest.fixture(scope="module")
def start(serving, site):
    return lambda: serving(
        "--index", site.index, api_key="user-key", admin_key="admin-key", source_dir=site.sources
    )


@pytest.fixture(scope="module")
def admin(start):
    with start() as server:
        yield server.client


@pytest.fixture
def ended(admin, eventually):
    def wait(started):
        assert started.status_code == 202, started.text
        watched = f"/v1/jobs/{started.json()['id']}"
        eventually(lambda: admin.get(watched).json()["state"] not in ("running", "cancelling"))
        return admin.get(watched).json()

    return wait


def found(client, question=QUESTION):
    return client.post("/v1/search", json=question).json()


def test_the_api_key_does_not_open_the_job_routes(admin):
    for method, route in (("POST", "jobs"), ("GET", "jobs"), ("GET", "index"), ("POST", "index/rollback")):
        assert (
            admin.request(method, f"/v1/{route}", headers={"Authorization": "Bearer user-key"}).status_code
            == 401
        )


def test_a_job_rebuilds_the_index_and_can_be_rolled_back(admin, site, ended):
    before = found(admin)
    site.write("Omar Reyes")
    job = ended(admin.post("/v1/jobs"))
    assert (job["state"], job["generation"]) == ("succeeded", found(admin)["generation"])
    assert "Omar Reyes" in found(admin)["chain"][0]["text"]
    assert admin.post("/v1/index/rollback").json()["generation"] == before["generation"]
    assert found(admin)["chain"] == before["chain"]


def test_a_job_takes_an_embedder_but_no_model_that_the_server_lacks(admin, site, ended):
    for embedder, kind in (("static", "model2vec"), ("auto", "transformer")):
        assert ended(admin.post("/v1/jobs", json={"embedder": embedder}))["state"] == "succeeded"
        assert admin.get("/v1/index").json()["embedder"].startswith(kind)
    refused = [{"embedder": name} for name in ("nobody/nothing", "..", str(site.index))]
    for body in (*refused, {"embedder": "static", "action": "add"}):
        assert admin.post("/v1/jobs", json=body).status_code == 422


def test_builds_from_elsewhere_fail_and_mix_no_request(admin, site, settings, eventually):
    managers, replies = {}, []

    def build(manager):
        site.write(manager)
        managers[Builder(site.index, settings).build([site.sources]).manifest.generation] = manager

    def keep_asking():
        while "Di Fox" not in str(replies[-1:]):
            replies.append(
                admin.post("/v1/search/batch", json={"questions": [QUESTION] * 8}).json()["results"]
            )

    build("Al Ng")
    with ThreadPoolExecutor(3) as pool:
        clients = [pool.submit(keep_asking) for _ in range(3)]
        for manager in ("Bo Li", "Cy Oz", "Di Fox"):
            build(manager)
    assert [client.result() for client in clients] == [None] * 3
    for results in replies:
        (generation,) = {result["generation"] for result in results}
        assert all(managers[generation] in result["chain"][0]["text"] for result in results)
    (process,) = [p for p in psutil.Process().children() if str(site.index) in p.cmdline()]
    eventually(lambda: sum("/generations/" in file.path for file in process.open_files()) == 1)


def test_a_generation_that_does_not_open_leaves_the_last_one_serving(admin, site):
    before, pointer = found(admin)["generation"], site.index / "CURRENT"
    pointer.write_text("20990101T000000-abcdef\n")
    try:
        assert found(admin)["generation"] == before and admin.get("/readyz").is_success
    finally:
        pointer.write_text(before)


@pytest.mark.parametrize(
    "source",
    ["..", "../secret.txt", "/etc/hostname", "out/secret.txt", "http://docs.example/a", "beerqa", "x" * 999],
)
def test_a_job_names_nothing_outside_the_source_folder(admin, site, source):
    (link := site.sources / "out").symlink_to(site.sources.parent)
    try:
        refused = admin.post("/v1/jobs", json={"sources": [source]})
    finally:
        link.unlink()
    assert refused.status_code == 422 and "inside the source folder" in refused.json()["detail"]


def test_a_job_follows_no_link_out_of_the_source_folder(admin, site, ended):
    links = {"leak.txt": "../secret.txt", "above": "..", "loop.txt": "loop.txt"}
    for name, target in links.items():
        (site.sources / name).symlink_to(target)
    job = ended(admin.post("/v1/jobs", json={"sources": ["."]}))
    for name in links:
        (site.sources / name).unlink()
    assert job["state"] == "succeeded" and "leak.txt: it is a link to nothing inside" in " ".join(
        job["notes"]
    )
    assert "Zanzibar" not in str(found(admin, {"question": "What is the vault code?"}))


def test_a_job_that_fails_says_why_and_changes_nothing(admin, site, ended):
    before = found(admin)["generation"]
    (bad := site.sources / "bad.jsonl").write_text("{")
    job = ended(admin.post("/v1/jobs", json={"sources": [bad.name]}))
    bad.unlink()
    assert job["state"] == "failed" and "bad.jsonl, line 1" in job["error"]
    assert found(admin)["generation"] == before


def test_one_job_runs_at_a_time_and_can_be_cancelled(admin, site, ended):
    before = found(admin)["generation"]
    with site.slow_source() as (body, pipe):
        cancel = f"{admin.post('/v1/jobs', json=body).headers['Location']}/cancel"
        with pipe.open("w"):
            assert admin.post("/v1/jobs").status_code == admin.post("/v1/index/rollback").status_code == 409
            assert ended(admin.post(cancel))["state"] == "cancelled"
    assert admin.post(cancel).status_code == 409 and found(admin)["generation"] == before


def test_a_job_outlives_the_server_that_started_it(admin, start, site, ended):
    with site.slow_source() as (body, pipe):
        with start() as other:
            started = other.client.post("/v1/jobs", json=body)
            other.process.kill()
        assert admin.get("/v1/jobs").json()[0] == started.json()
        pipe.write_text(json.dumps({"title": "Otter", "text": "Otter is a build tool."}))
    assert ended(started)["state"] == "succeeded"
    assert found(admin, {"question": "What is Otter?"})["chain"][0]["title"] == "Otter"


def test_a_job_whose_process_was_killed_has_failed(admin, site, ended):
    with site.slow_source() as (body, pipe):
        started = admin.post("/v1/jobs", json=body)
        with pipe.open("w"):
            (job,) = [
                p for p in psutil.Process().children(True) if started.json()["id"] in " ".join(p.cmdline())
            ]
            job.send_signal(signal.SIGKILL)
            assert "killed" in ended(started)["error"]
