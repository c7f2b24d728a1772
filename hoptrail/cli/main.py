"""The commands, and how a failure reaches the user."""

import gc
import logging
import signal
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hoptrail.cli import building
from hoptrail.cli.console import LogHandler, say
from hoptrail.core.errors import HoptrailError


class _LazyCommands(TyperGroup):
    """Imports the other commands only when one is wanted, since that takes longer than a small sync."""

    def list_commands(self, ctx: Any) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            self._load()
        return super().get_command(ctx, cmd_name)

    def _load(self) -> None:
        from hoptrail.cli import commands

        self.commands = {**typer.main.get_group(commands.app).commands, **self.commands}


app = typer.Typer(
    cls=_LazyCommands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)
index = typer.Typer(no_args_is_help=True, help="Build, change and inspect an index.")

index.command()(building.build)
index.command()(building.sync)
index.command()(building.add)
index.command()(building.remove)
index.command()(building.info)
index.command("verify")(building.verify_index)
index.command()(building.rollback)
app.add_typer(index, name="index")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hoptrail {version('hoptrail')}")
        raise typer.Exit


@app.callback()
def hoptrail(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Answer questions whose evidence is spread over several documents."""


def main() -> None:
    gc.freeze()  # what is imported lives to the end, and searching it for garbage slows a short command
    # As an exception, a request to stop lets a build clear away its unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    log = logging.getLogger("hoptrail")
    log.setLevel(logging.INFO)
    log.addHandler(LogHandler())
    try:
        app()
    except (HoptrailError, OSError) as error:
        say(f"Error: {error}", style="red")
        sys.exit(1)
