"""`strikechain games`, `check`, `copy` and `forget`: what they ask, and what they print."""

import time
from collections.abc import Callable
from contextlib import AsyncExitStack

import typer

from bot.errors import HostError
from bot.settings import Settings
from bot.store import erasing
from bot.store.aliases import SMALLEST_MEMBER
from bot.store.checking import file_damage, game_damage
from bot.store.copying import copy_games
from bot.store.daily import copies_beside, daily_backups
from bot.store.engine import sqlite_file
from bot.store.errors import StoreError
from bot.store.inventory import Listing, listings, open_existing, places
from bot.store.links import game_in
from bot.store.sqlite import Sqlite
from bot.store.store import Store
from rules.core.names import listed, quoted

Confirm = Callable[[str], None]  # returns only if the host agrees

_SEEN = {True: "yes", False: "no", None: "not known"}


def _games(count: int) -> str:
    return f"{count:,} game{'' if count == 1 else 's'}"


def _cells(listing: Listing) -> tuple[str, ...]:
    (channel, server, in_sight), size, played = listing
    day = time.strftime("%Y-%m-%d", time.gmtime(played)) if played else "-"
    return str(channel), str(server or "-"), f"{size // 1000 + 1:,} kB", day, _SEEN[in_sight]


def _print_table(games: list[Listing]) -> None:
    rows = [("Channel", "Server", "Size", "Last played", "In sight"), *map(_cells, games)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


async def list_games(settings: Settings) -> None:
    """Print a line for each game."""
    async with open_existing(settings.url) as store:
        games = await listings(store)
    if games:
        _print_table(games)
    else:
        typer.echo("There are no games.")


async def check(settings: Settings) -> None:
    """Print each damage with its cure. Raises HostError if there is any."""
    async with open_existing(settings.url) as store:
        if in_file := await file_damage(store):
            typer.echo(in_file)
        games, damaged = await places(store), set()
        for place in games:
            async for damage in game_damage(store, place.channel):
                typer.echo(f"Channel {place.channel}: {damage}")
                damaged.add(place.channel)
    if damaged or in_file:
        where = ["the file"] if in_file else []
        where += [f"{len(damaged):,} of {_games(len(games))}"] if damaged else []
        raise HostError(f"Found damage in {listed(where)}. Nothing was changed.")
    typer.echo(f"Read {_games(len(games))}, and found no damage.")


async def copy(settings: Settings, url: str) -> None:
    """Copy every game to another database."""
    async with open_existing(settings.url) as source, AsyncExitStack() as stack:
        target = Store(url)
        if isinstance(target.database, Sqlite) and not target.database.file:
            raise HostError("That URL names no file; write sqlite:///file.db or postgresql://user:password@host/name.")
        if target.database.engine.url == source.database.engine.url:
            raise HostError("That is the bot's own database; name an empty one to copy it to.")
        stack.push_async_callback(target.close)
        try:
            await target.open()
        except StoreError as error:
            raise HostError(str(error).replace("DATABASE_URL", "the URL that you gave")) from None
        count = await copy_games(source, target)
    typer.echo(f"Copied {_games(count)}. Set DATABASE_URL to the new database, and start the bot.")


async def forget_games(settings: Settings, confirm: Confirm, channel: int | None, server: int | None) -> None:
    """Erase the game in a channel, or all of a server's."""
    async with open_existing(settings.url) as store:
        if channel is not None and (game := await game_in(store, channel)) != channel:
            typer.echo(f"Channel {channel} is linked to the game of channel {game}, which ends in all its channels.")
            channel = game
        games = await listings(store)
        chosen = [
            one for one in games if (one.place.server == server if channel is None else one.place.channel == channel)
        ]
        if server and (unplaced := sum(one.place.server is None for one in games)):
            typer.echo(f"Leaving out {_games(unplaced)} whose server is not known; see `strikechain games`.")
        if not chosen:
            where = f"server {server}" if channel is None else f"channel {channel}"
            raise HostError(f"There is no game in {where}; `strikechain games` lists those that there are.")
        _print_table(chosen)
        confirm(f"Erase {_games(len(chosen))} for good?")
        for one in chosen:
            await erasing.erase_game(store, one.place.channel)
        typer.echo(f"Erased {_games(len(chosen))}.")
        await _clear_traces(settings, store)


async def forget_member(settings: Settings, confirm: Confirm, member: int) -> None:
    """Replace a member's id and names with an alias, in every game."""
    async with open_existing(settings.url) as store:
        games, names = await erasing.find_member(store, member) if member >= SMALLEST_MEMBER else ([], set())
        if not games:
            raise HostError(f"No game holds member {member}; in Developer Mode, right-click them and Copy User ID.")
        called = f", as {listed(map(quoted, sorted(names)))}" if names else ""
        typer.echo(f"Member {member} is in {_games(len(games))}{called}.")
        confirm("Replace their id and name with an alias, for good?")
        for game in games:
            if kept := await erasing.erase_member(store, game, member, names):
                others = listed(map(quoted, sorted(kept)))
                typer.echo(f"In channel {game}, these are not theirs, and keep their names: {others}.")
        typer.echo(f"Erased the member from {_games(len(games))}.")
        typer.echo("If they were a game's only GM, a member with Manage Server can name another with /game gm.")
        await _clear_traces(settings, store)


async def _clear_traces(settings: Settings, store: Store) -> None:
    """Clear what was erased out of the database's files, and say where it remains."""
    file = sqlite_file(settings.url)
    try:
        await erasing.rebuild(store)
    except StoreError as error:
        typer.echo(f"The file was not rebuilt ({error}), so scraps may remain; a backup and a restore rebuild it.")
    if file is None:
        typer.echo("PostgreSQL may hold it on disk until it reuses the space, and in its own log and backups.")
        return
    if daily := daily_backups(file):
        until = f"for about {settings.daily_backups} more days" if settings.daily_backups else "until you delete them"
        typer.echo(f"The daily backups in {daily[0].parent} may hold it {until}.")
    for copy in copies_beside(file):
        typer.echo(f"{copy} may hold it until you delete that file.")
