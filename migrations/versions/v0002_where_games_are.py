"""Where each game is played, and which posts of a forum share an older game."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("games", Column("server", BigInteger))
    op.add_column("games", Column("in_sight", Boolean))
    op.add_column("games", Column("shared_until", BigInteger))
    # Discord's ids grow with time, so a post that is older than a game's last command may have played it.
    op.execute(
        "UPDATE games SET shared_until = "
        "COALESCE((SELECT max(interaction) FROM journal WHERE journal.game = games.game), epoch)"
    )
