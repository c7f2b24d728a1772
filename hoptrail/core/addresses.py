"""Telling network addresses apart."""

import ipaddress
from urllib.parse import urlsplit


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_this_machine(host: str) -> bool:
    """As a destination. To listen on the other two is to listen everywhere."""
    return is_loopback(host) or host in ("0.0.0.0", "::")


def without_secrets(name: str) -> str:
    """An address without its password and query. Any other name is returned as it is."""
    if not is_url(name):
        return name
    parts = urlsplit(name)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
