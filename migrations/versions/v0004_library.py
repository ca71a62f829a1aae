"""One library for remembered foes, encounters and saved rolls; and logs that an import can replace."""

import json
from collections.abc import Iterator
from contextlib import suppress

from alembic import op
from sqlalchemy import BigInteger, Column, Connection, Text, text

from rules.core.names import fold

revision = "0004"
down_revision = "0003"

Row = tuple[int, str, str, str, str]  # of the library
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


def upgrade() -> None:
    library = op.create_table(
        "library",
        Column("game", BigInteger, primary_key=True),
        Column("kind", Text, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("document", Text, nullable=False),
    )
    op.execute("INSERT INTO library SELECT game, 'encounter', key, name, encounter FROM encounters")
    connection = op.get_bind()
    for game in connection.scalars(text("SELECT game FROM games")).all():
        rows = {row[1:3]: row for row in (*_foes(connection, game), *_rolls(connection, game))}
        op.bulk_insert(library, [dict(zip(library.c.keys(), row, strict=True)) for row in rows.values()])
    op.drop_table("remembered")
    op.drop_table("encounters")

    for table in ("games", "journal"):
        op.add_column(table, Column("log", BigInteger, nullable=False, server_default="0"))
    op.drop_index("journal_by_fight", "journal")
    op.create_index("journal_by_fight", "journal", ["game", "log", "fight", "revision"])


def _document(version: int, kind: str, body: object) -> str:
    return json.dumps({"format": version, kind: body}, ensure_ascii=False, separators=(",", ":"))


def _foes(connection: Connection, game: int) -> Iterator[Row]:
    """A damaged sheet is moved as it is, so that `strikechain check` still names it."""
    found = connection.execute(text("SELECT key, name, sheet FROM remembered WHERE game = :game"), {"game": game})
    for key, name, document in found.all():
        with suppress(*_DAMAGE):
            old = json.loads(document)
            document = _document(old["format"], "foe", [name, old["sheet"]])
        yield game, "foe", key, name, document


def _rolls(connection: Connection, game: int) -> list[Row]:
    """Saved rolls were part of the game. If that is damaged, its newest sound snapshot has them."""
    for query in ("games WHERE game = :game", "snapshots WHERE game = :game ORDER BY revision DESC"):
        for document in connection.scalars(text(f"SELECT document FROM {query}"), {"game": game}).all():
            with suppress(*_DAMAGE):
                old = json.loads(document)
                return [
                    (game, "roll", f"{one['member']} {fold(one['name'])}", one["name"], _document(3, "roll", one))
                    for one in old["game"].get("rolls", ())
                ]
    return []
