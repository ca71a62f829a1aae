"""Prepared encounters, linked channels and timers."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "encounters",
        Column("game", BigInteger, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("encounter", Text, nullable=False),
    )
    op.create_table(
        "links", Column("game", BigInteger, primary_key=True), Column("channel", BigInteger, primary_key=True)
    )
    op.create_index("links_by_channel", "links", ["channel"], unique=True)
    op.create_table(
        "timers",
        Column("game", BigInteger, primary_key=True),
        Column("fight", Integer, primary_key=True),
        Column("due", BigInteger),
        Column("timer", Text, nullable=False),
    )
    op.create_index("timers_by_due", "timers", ["due"])
