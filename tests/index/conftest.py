import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from hoptrail.index import segments, splitting
from hoptrail.index.build import Builder
from hoptrail.index.sources import read_documents

ENGINES = Path(os.environ.get("TEST_ENGINES", f"/var/tmp/hoptrail-engines-{os.getuid()}"))


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def builder(index, settings):
    return lambda **options: Builder(index, **{"settings": settings, "dense": False} | options)


@pytest.fixture
def a_segment_a_record(monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_BYTES", 1)
    monkeypatch.setattr(splitting, "_PIECE_BYTES", 1)


@pytest.fixture(scope="session")
def read():
    return lambda path: [passage for document in read_documents([path]) for passage in document.passages()]


@pytest.fixture(scope="session")
def java():
    if not (home := ENGINES / "lib" / "jvm").exists():
        pytest.skip("Java and OpenSearch are not installed; run `make engines`")
    os.environ["JAVA_HOME"] = str(home)
    return home


@pytest.fixture(scope="session")
def opensearch(java):
    """The address of a real server, which lives as long as the tests."""
    home = ENGINES / "libexec" / "opensearch"
    for needed in ("plugins", "extensions"):
        (home / needed).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, socket.socket() as http, socket.socket() as transport:
        options = shutil.copytree(home / "config", Path(scratch, "config")) / "jvm.options"
        options.write_text(re.sub(r".*(?:Xlog:gc|ErrorFile|HeapDumpPath|Xm[sx]).*", "", options.read_text()))
        ports = [taken.bind(("127.0.0.1", 0)) or taken.getsockname()[1] for taken in (http, transport)]
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": ports[0],
            "transport.port": ports[1],
            "path.data": f"{scratch}/data",
            "path.logs": f"{scratch}/logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "OPENSEARCH_JAVA_HOME": str(java),
            "OPENSEARCH_PATH_CONF": str(options.parent),
            "OPENSEARCH_TMPDIR": scratch,
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        }
        user = {}
        if os.geteuid() == 0:  # it refuses to run as root
            subprocess.run(["chown", "-R", "nobody", scratch], check=True)
            user = {"user": "nobody", "extra_groups": []}
        http.close(), transport.close()
        command = [home / "bin" / "opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        log, url = Path(scratch, "output"), f"http://127.0.0.1:{ports[0]}"
        with log.open("w") as output:
            server = subprocess.Popen(
                command, env=os.environ | environment, cwd=scratch, stdout=output, stderr=output, **user
            )
        try:
            while not _is_up(url):
                assert server.poll() is None, log.read_text()
                time.sleep(0.3)
            yield url
        finally:
            server.kill()
            server.wait()


def _is_up(url):
    try:
        return httpx.get(f"{url}/_cluster/health?wait_for_status=yellow").is_success
    except httpx.TransportError:
        return False
