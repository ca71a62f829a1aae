"""Scenes: a row for each one and each character, and a log, undo steps and a timer for each."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "parts",
        Column("game", BigInteger, primary_key=True),
        Column("kind", Text, primary_key=True),
        Column("key", Integer, primary_key=True),
        Column("depth", BigInteger, nullable=False),
        Column("document", Text, nullable=False),
    )
    op.add_column("journal", Column("scene", Integer, nullable=False, server_default="0"))
    op.drop_index("journal_by_fight", "journal")
    op.create_index("journal_by_fight", "journal", ["game", "log", "scene", "fight", "revision"])
    op.add_column("snapshots", Column("after", Text, nullable=False, server_default=""))
    op.add_column("links", Column("kind", Text, nullable=False, server_default="link"))
    op.add_column("links", Column("board_message", BigInteger))

    op.execute(
        "DELETE FROM timers WHERE fight < (SELECT max(fight) FROM timers AS newest WHERE newest.game = timers.game)"
    )
    op.execute("ALTER TABLE timers RENAME COLUMN fight TO scene")
    op.execute("UPDATE timers SET scene = 0")
