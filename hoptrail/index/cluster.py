"""BM25 on an Elasticsearch or OpenSearch cluster, which holds one append-only index for each full build."""

import hashlib
import logging
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hoptrail.core.addresses import without_secrets
from hoptrail.core.errors import EngineError
from hoptrail.core.settings import Settings
from hoptrail.index.bm25 import Analyzed, Query
from hoptrail.index.scope import Scope

CLUSTER_PART = "cluster"

_NAME = "name.txt"
_MOST_HITS = 1_000_000
_MOST_TERMS = 65_536  # the default of index.max_terms_count
_TEXT = {"type": "text", "analyzer": "whitespace"}
_MAPPINGS = {
    "dynamic": "strict",
    "_source": {"enabled": False},
    "properties": {"number": {"type": "long"}, "title": _TEXT | {"index_options": "freqs"}, "all": _TEXT},
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cluster:
    settings: Settings

    def check(self) -> None:
        with self.talking() as client:
            client.indices.exists(index=f"{self.settings.cluster_prefix}-*")

    def create(self, index: Path, part: Path) -> None:
        """The name is on disk first, so that a later build can clear away what a killed one made."""
        name, settings = f"{self._own_prefix(index)}{secrets.token_hex(6)}", self.settings
        (part / _NAME).write_text(name)
        shape = {"number_of_shards": settings.cluster_shards, "number_of_replicas": settings.cluster_replicas}
        body = {"settings": shape | {"max_result_window": _MOST_HITS}, "mappings": _MAPPINGS}
        with self.talking() as client:
            client.indices.create(index=name, body=body)

    def append(self, part: Path, passages: Iterable[Analyzed], first: int) -> None:
        """A number is also the id, so what a killed addition left there is overwritten."""
        from opensearchpy.helpers import streaming_bulk

        name = self.open(part, first).name
        actions = (
            {
                "_index": name,
                "_id": str(number),
                "_source": {"number": number, "title": title, "all": [title, body]},
            }
            for number, (title, body) in enumerate(passages, first)
        )
        with self.talking() as client:
            for _, item in streaming_bulk(
                client, actions, 2000, raise_on_error=False, max_retries=5, yield_ok=False
            ):
                refused = item["index"]
                raise EngineError(
                    f"The cluster refused passage {refused['_id']} of {name}: {_reason(refused)}."
                )
            if client.indices.refresh(index=name)["_shards"]["failed"]:
                raise EngineError(f"The cluster could not refresh {name}; check its health.")

    def open(self, part: Path, stored: int) -> "ClusterIndex":
        name = (part / _NAME).read_text()
        if not re.fullmatch(rf"{re.escape(self.settings.cluster_prefix)}-[0-9a-f-]+", name):
            raise EngineError(
                f"The index on the cluster is {name}; set HOPTRAIL_CLUSTER_PREFIX to its prefix."
            )
        found = ClusterIndex(self, name, stored)
        if (count := found.count()) != stored:
            raise EngineError(f"{name} holds {count:,} of {stored:,} passages; build the index again.")
        return found

    def drop(self, index: Path, part: Path) -> bool:
        """Only the folder that made an index deletes it. A copy of that folder leaves it alone."""
        name = (part / _NAME).read_text() if (part / _NAME).exists() else ""
        try:
            if re.fullmatch(rf"{re.escape(self._own_prefix(index))}[0-9a-f]+", name):
                with self.talking() as client:
                    client.indices.delete(index=name, ignore_unavailable=True)
            elif name:
                log.warning("Leaving %s on the cluster: another folder or prefix made it.", name)
        except EngineError as error:
            log.warning("The next build will delete %s. %s", name, error)
            return False
        return True

    @contextmanager
    def talking(self) -> Iterator[Any]:
        client = self._client
        from opensearchpy import ConnectionError, TransportError

        address = without_secrets(self.settings.cluster_url)
        try:
            yield client
        except ConnectionError as error:
            cause = str(error.info).rpartition("] ")[2].strip("'\")")
            raise EngineError(
                f"Cannot reach the cluster at {address} ({cause}). Start it, or check HOPTRAIL_CLUSTER_URL."
            ) from None
        except TransportError as error:
            hint = " Check the HOPTRAIL_CLUSTER_* credentials." if error.status_code in (401, 403) else ""
            raise EngineError(
                f"The cluster at {address} answered {error.status_code}: {_reason(error.info)}.{hint}"
            ) from None

    def _own_prefix(self, index: Path) -> str:
        return f"{self.settings.cluster_prefix}-{hashlib.sha256(bytes(index.resolve())).hexdigest()[:8]}-"

    @cached_property
    def _client(self) -> Any:
        try:
            from opensearchpy import OpenSearch
        except ImportError:
            raise EngineError(
                "This engine needs a client; run `pip install 'hoptrail[elasticsearch]'`."
            ) from None
        s, key = self.settings, self.settings.cluster_api_key
        password = s.cluster_password.get_secret_value() if s.cluster_password else ""
        # It would log each failure with a traceback, and each query with the question's words.
        logging.getLogger("opensearch").setLevel(logging.ERROR)
        return OpenSearch(
            s.cluster_url,
            http_auth=(s.cluster_user, password) if s.cluster_user else None,
            headers={"Authorization": f"ApiKey {key.get_secret_value()}"} if key else None,
            ca_certs=s.cluster_ca_certs and str(s.cluster_ca_certs),
            timeout=s.cluster_timeout,
        )


@dataclass(frozen=True)
class ClusterIndex:
    cluster: Cluster
    name: str
    stored: int
    """Later generations append to the same index, and their passages are not this one's."""

    def count(self) -> int:
        with self.cluster.talking() as client:
            return int(self._whole(client.count(index=self.name, body={"query": self._own}))["count"])

    def search(self, query: Query, limit: int) -> list[int]:
        should = [
            {"term": {f: {"value": t, "boost": weight}}}
            for t, weight in query.terms
            for f in ("all", "title")
        ]
        must = [{"match_phrase": {"all": " ".join(query.phrase)}}] if query.phrase else []
        within = [{"ids": {"values": [*map(str, query.within)]}}] if query.within else []
        inside = [_inside(query.scope)] if query.scope else []
        clauses = {"should": should, "must": must, "filter": [self._own, *within, *inside]}
        if not (should or must or within):
            return []
        body = {
            "query": {"bool": clauses | {"minimum_should_match": 0 if must or within else 1}},
            "size": min(limit, _MOST_HITS),
            "track_total_hits": False,
        }
        with self.cluster.talking() as client:
            hits = self._whole(client.search(index=self.name, body=body))["hits"]["hits"]
        return [number for _, number in sorted((-hit["_score"], int(hit["_id"])) for hit in hits)]

    @property
    def _own(self) -> dict[str, Any]:
        return {"range": {"number": {"lt": self.stored}}}

    def _whole(self, reply: Any) -> Any:
        """A cluster answers 200 with whatever its remaining shards hold."""
        if reply.get("timed_out") or reply["_shards"]["successful"] < reply["_shards"]["total"]:
            raise EngineError(f"Some shards of {self.name} did not answer; check the cluster's health.")
        return reply


def _inside(scope: Scope) -> dict[str, Any]:
    ranges, rest = scope.clauses
    between = [{"range": {"number": {"gte": start, "lt": end}}} for start, end in ranges]
    listed = [{"terms": {"number": rest[at : at + _MOST_TERMS]}} for at in range(0, len(rest), _MOST_TERMS)]
    return {"bool": {"should": [*between, *listed], "minimum_should_match": 1}}


def _reason(reply: Any) -> str:
    error = reply.get("error", reply) if isinstance(reply, dict) else reply
    return str(error.get("reason", error) if isinstance(error, dict) else error or "no reason")[:300]
