"""Reading a game's library. A commit writes it, as part of its `Change`."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, LargeBinary, cast, func, select

from bot.store import codec
from bot.store.database import Database
from bot.store.offload import LARGE, offload
from bot.store.tables import library
from rules.core.library import KINDS, Entry

E = TypeVar("E", bound=Entry)
_KEYS_AT_ONCE = 1000  # a query takes only so many values


def _of(game: int, kind: type) -> ColumnElement[bool]:
    return (library.c.game == game) & (library.c.kind == KINDS[kind].name)


class Shelves:
    """Every game's library. Entries come in the order of their keys."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(
        self, game: int, kind: type[E], keys: Collection[str] | None = None, damaged: Callable[[str], E] | None = None
    ) -> dict[str, E]:
        """The entries with these keys, or all. A damaged one is left out, or made by `damaged` from its name."""
        query = select(library.c.key, library.c.name, library.c.document).where(_of(game, kind)).order_by(library.c.key)
        rows: list[Any] = []
        if keys is None:
            rows += await self._database.read(query)
        for start in range(0, len(wanted := sorted(keys or ())), _KEYS_AT_ONCE):
            rows += await self._database.read(query.where(library.c.key.in_(wanted[start : start + _KEYS_AT_ONCE])))

        def decode() -> dict[str, E]:
            found = {}
            for key, name, document in rows:
                entry = codec.unless_damaged(game, codec.decode, KINDS[kind].name, kind, document)
                if entry := entry or (damaged(name) if damaged else None):
                    found[key] = entry
            return found

        return await offload(decode, sum(len(row.document) for row in rows) > LARGE)

    async def names(self, game: int, kind: type[Entry], holding: str = "", most: int | None = None) -> list[str]:
        """The names whose keys hold this folded text. Those that start with it come first."""
        key = library.c.key
        query = select(library.c.name).where(_of(game, kind), key.contains(holding, autoescape=True))
        rows = await self._database.read(query.order_by(~key.startswith(holding, autoescape=True), key).limit(most))
        return [name for (name,) in rows]

    async def size(self, game: int, kind: type[Entry]) -> tuple[int, int]:
        """How many entries there are, and the bytes of their documents."""
        sqlite, document = self._database.engine.dialect.name == "sqlite", library.c.document
        length = func.length(cast(document, LargeBinary)) if sqlite else func.octet_length(document)
        totals = select(func.count(), func.sum(length)).where(_of(game, kind))
        ((count, size),) = await self._database.read(totals)
        return count, size or 0
