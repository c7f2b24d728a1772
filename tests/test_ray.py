import json
import os
import socket

import pytest

from hoptrail.api import SAMPLE_PASSAGES
from hoptrail.core.errors import InputError
from hoptrail.core.limits import check_top
from hoptrail.core.spreading import RayMap
from hoptrail.index import segments, splitting
from hoptrail.index.build import Builder


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray to loopback
        import ray
        from ray.cluster_utils import Cluster

        # Even with no dashboard, that process asks the clouds' metadata addresses where it is running.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 2**28}
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        cluster.add_node(**node)
        yield cluster.address
        ray.shutdown()
        cluster.shutdown()


def dying_once(address, marker):
    """Runs the tasks on Ray, where the first to start kills its worker."""

    def run(work, tasks):
        def fatal(task):
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                return work(task)
            return os.kill(os.getpid(), 9)

        return RayMap(address)(fatal, tasks)

    return run


def test_a_build_that_loses_a_worker_writes_the_same_files(address, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_BYTES", 10_000)
    monkeypatch.setattr(splitting, "_PIECE_BYTES", 10_000)
    alone = Builder(tmp_path / "alone", settings).build([SAMPLE_PASSAGES]).manifest
    spread = Builder(tmp_path / "spread", settings, run=dying_once(address, tmp_path / "killed")).build(
        [SAMPLE_PASSAGES]
    )
    assert (tmp_path / "killed").exists() and len(alone.segments) > 2
    assert [part.files for part in spread.manifest.segment_parts] == [
        part.files for part in alone.segment_parts
    ]


def test_eval_gives_the_same_predictions(address, cli, sample_benchmark, sample_index, tmp_path):
    options = "eval", sample_benchmark, "--index", sample_index, "--limit", 3, "--no-explain", "--out"
    for name, extra in (("alone", ()), ("spread", ("--ray", address))):
        done = cli(*options, tmp_path / name, *extra)
        assert done.returncode == 0, done.stderr
    alone, spread = (
        json.loads((tmp_path / name / "predictions.json").read_text()) for name in ("alone", "spread")
    )
    assert spread == alone and len(alone["answer"]) == 3


def test_a_task_s_own_error_comes_back_as_it_is(address):
    with pytest.raises(InputError, match=r"^`top` is 0"):
        list(RayMap(address)(check_top, [1, 0]))


def test_a_cluster_that_is_down_is_named_at_once(cli, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = cli("index", "build", SAMPLE_PASSAGES, "--index", tmp_path, "--ray", address)
    assert f"Cannot join the Ray cluster at {address}" in done.stderr
