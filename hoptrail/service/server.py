"""Running the application. HTTP has its own thread; this one loads the models and follows the index."""

import logging
import math
import socket
import threading

import uvicorn

from hoptrail.core.addresses import is_loopback
from hoptrail.core.errors import InputError
from hoptrail.core.limits import MAX_BATCH
from hoptrail.service import logs
from hoptrail.service.app import create_app
from hoptrail.service.connections import with_header_timeout
from hoptrail.service.live import LiveIndex
from hoptrail.service.settings import ServiceSettings
from hoptrail.service.state import Service

_SECONDS_BETWEEN_LOOKS = 1

log = logging.getLogger(__name__)


def serve(live: LiveIndex, settings: ServiceSettings, host: str, port: int) -> None:
    """Until a signal, after which the requests that have been accepted are still answered."""
    listener, service = _listening(host, port), Service(live, settings)
    logs.write_as_json()
    config = uvicorn.Config(
        create_app(service, is_loopback(host)),
        log_config=None,
        access_log=False,
        http=with_header_timeout(settings.header_timeout),
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=math.ceil(MAX_BATCH * settings.request_timeout),
    )
    http = uvicorn.Server(config)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    stopped = threading.Event()

    def run_http() -> None:
        try:
            http.run([listener])
        finally:
            stopped.set()

    threading.Thread(target=run_http, daemon=True).start()
    try:
        log.info("Loading the models for %s", address)
        live.current().load_models()
        service.warm = True
        log.info("Serving on %s", address)
        while not stopped.wait(_SECONDS_BETWEEN_LOOKS):
            live.current()
            live.let_go()
    except (KeyboardInterrupt, SystemExit):
        log.info("Stopping, after the requests that are under way.")
    finally:
        service.stopping = http.should_exit = True
        stopped.wait()


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
    # asyncio does this only for sockets of its own, and without it a small reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
