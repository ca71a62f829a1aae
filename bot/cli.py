"""The command line. Each command imports what it needs, so that the running bot carries no terminal."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.errors import HostError
from bot.store.engine import IN_MEMORY
from bot.store.errors import StoreError

app = typer.Typer(
    help="A Discord bot that runs tabletop combat. Settings come from the environment, or from .env in this folder.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """Print an expected error without a traceback, and exit with status 1."""
    try:
        yield
    except (HostError, StoreError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@app.command()
def run() -> None:
    """Run the bot, and log its invite link."""
    for stop in (signal.SIGINT, signal.SIGTERM):  # until the event loop takes them over
        signal.signal(stop, lambda *_: sys.exit(0))
    from bot.hosting.running import run_bot
    from bot.settings import read_settings

    with _exit_on_error():
        run_bot(read_settings())


@app.command()
def play(
    script: Annotated[Path | None, typer.Argument(help="A file of lines to play, instead of a prompt.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Roll the same dice every time.")] = None,
    database: Annotated[
        str, typer.Option(metavar="URL", show_default=False, help="Keep the game, as in sqlite:///game.db.")
    ] = IN_MEMORY,
) -> None:
    """Play in this terminal, with no token."""
    with _exit_on_error():
        if script is None and sys.stdin.isatty():
            from bot.terminal.prompt import play_at_prompt

            play_at_prompt(database, seed)
        else:
            from bot.terminal.script import play_file

            play_file(script, database, seed)


@app.command()
def backup(path: Annotated[str, typer.Argument(help="A new file, or a folder/ to put a dated one in.")]) -> None:
    """Copy the SQLite database, even while the bot runs."""
    from bot.settings import read_settings
    from bot.store.backup import back_up

    with _exit_on_error():
        typer.echo(f"Backed up to {back_up(read_settings().url, path)}")


@app.command()
def restore(path: Annotated[Path, typer.Argument(help="A file that `strikechain backup` made.")]) -> None:
    """Take every game back to a backup. Stop the bot first."""
    from bot.settings import read_settings
    from bot.store.backup import restore

    with _exit_on_error():
        database, kept = restore(read_settings().url, path)
    typer.echo(
        f"Restored {database}; strikechain check reads every game in it."
        + (f" The database that was there is now {kept}" if kept else "")
    )


@app.command()
def copy(url: Annotated[str, typer.Argument(help="An empty database, such as postgresql://user@host/name.")]) -> None:
    """Copy every game, whole, to another database. Stop the bot first."""
    from bot.hosting import admin
    from bot.settings import read_settings

    with _exit_on_error():
        asyncio.run(admin.copy(read_settings(), url))


@app.command()
def games() -> None:
    """List the games, the most recently played first."""
    from bot.hosting.admin import list_games
    from bot.settings import read_settings

    with _exit_on_error():
        asyncio.run(list_games(read_settings()))


def _id(text: str) -> int:
    if not text.strip().isdecimal():
        raise typer.BadParameter("give the id, a long number. In Discord's Developer Mode, right-click and Copy ID.")
    return int(text)


def _id_option(help: str) -> Any:
    return typer.Option(metavar="ID", parser=_id, help=help)


@app.command()
def forget(
    game: Annotated[list[int] | None, _id_option("The game in this channel or thread.")] = None,
    server: Annotated[list[int] | None, _id_option("All of this server's games.")] = None,
    member: Annotated[list[int] | None, _id_option("This member's id and name. In Discord: Copy User ID.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a game, a server's games or a member, even while the bot runs."""
    from bot.hosting.admin import forget_games, forget_member
    from bot.settings import read_settings

    def confirm(question: str) -> None:
        with suppress(typer.Abort):  # nobody is there to answer
            if yes or typer.confirm(question):
                return
        raise HostError("Nothing was erased; answer y, or add --yes.")

    with _exit_on_error():
        ids = [*(game or ()), *(server or ()), *(member or ())]  # lists, or a repeated option would be dropped unseen
        if len(ids) != 1:
            raise HostError("Name one thing to erase: --game ID, --server ID or --member ID.")
        if member:
            asyncio.run(forget_member(read_settings(), confirm, ids[0]))
        else:
            asyncio.run(forget_games(read_settings(), confirm, ids[0] if game else None, ids[0] if server else None))


@app.command()
def check() -> None:
    """Read every game, and name any damage with its cure."""
    from bot.hosting import admin
    from bot.settings import read_settings

    with _exit_on_error():
        asyncio.run(admin.check(read_settings()))


@app.command()
def health() -> None:
    """Exit 0 while the bot is connected and can save."""
    from bot.hosting.heartbeat import Heartbeat
    from bot.settings import read_settings

    with _exit_on_error():
        Heartbeat(read_settings()).check()
    typer.echo("The bot is connected and can save.")
