"""Running the application."""

import logging
import socket

import uvicorn

from hoptrail.api import Hoptrail
from hoptrail.core.errors import InputError
from hoptrail.service.app import create_app
from hoptrail.service.guards import is_loopback

log = logging.getLogger(__name__)


def serve(hoptrail: Hoptrail, host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
    with listener:
        # A model that cannot be loaded should stop the start, and not fail the first request.
        hoptrail.ask("Is Hoptrail ready?")
        address = f"[{host}]" if ":" in host else host
        log.info("Serving on http://%s:%d", address, listener.getsockname()[1])
        app = create_app(hoptrail, local_only=is_loopback(host))
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
