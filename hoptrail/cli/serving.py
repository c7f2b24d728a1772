"""`serve` and `mcp`. Their libraries are imported late, as they would slow the start of every command."""

from pathlib import Path
from typing import Annotated

import typer

from hoptrail.cli.console import say
from hoptrail.cli.options import SAMPLE_NOTE, Index, MaxHops, OwnReader, PresetChoice
from hoptrail.core.settings import Settings
from hoptrail.service.live import LiveIndex
from hoptrail.service.settings import ServiceSettings


def serve(
    index: Index = None,
    host: Annotated[
        str, typer.Option(help="Any but a loopback address needs HOPTRAIL_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    preset: PresetChoice = None,
    reader: OwnReader = None,
    max_hops: MaxHops = None,
) -> None:
    """Answer over HTTP, and on a page at /."""
    from hoptrail.service import server

    service = ServiceSettings.load()
    service.check_safe_on(host)
    live = _live(index, Settings.load(preset=preset, reader_model=reader, max_hops=max_hops))
    server.serve(live, service, host, port)


def mcp(
    index: Index = None, preset: PresetChoice = None, reader: OwnReader = None, max_hops: MaxHops = None
) -> None:
    """Offer `ask` and `search` to an assistant, as an MCP server on standard input and output."""
    from hoptrail.service.tools import create_server

    live = _live(index, Settings.load(preset=preset, reader_model=reader, max_hops=max_hops))
    create_server(live, ServiceSettings.load()).run()


def _live(index: Path | None, settings: Settings) -> LiveIndex:
    if index is None:
        say(SAMPLE_NOTE)
    return LiveIndex(index, settings)
