"""The tables. There are no foreign keys: `deleting.py` clears a game from each."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, Table, Text

metadata = MetaData()

# One row for each game, with its current state.
games = Table(
    "games",
    metadata,
    Column("game", BigInteger, primary_key=True, autoincrement=False),  # the channel or thread
    Column("epoch", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("depth", BigInteger, nullable=False),
    Column("document", Text, nullable=False),
    Column("gms", Text, nullable=False),
    Column("board_channel", BigInteger),
    Column("board_message", BigInteger),
    Column("server", BigInteger),  # empty for a direct message, the terminal, or until it is known
    Column("in_sight", Boolean),  # whether the bot still sees the channel; empty until it has looked
    Column("shared_until", BigInteger),  # only for a game of release 0.1.0: see `Stored`
    Column("log", BigInteger, nullable=False, server_default="0"),  # which of its rows in the journal count
)

# The characters and the scenes of a game that has scenes: see `parts.py`.
parts = Table(
    "parts",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("key", Integer, primary_key=True),  # a character's id, or a scene's number
    Column("depth", BigInteger, nullable=False),
    Column("document", Text, nullable=False),
)

# One row for each entry of the log. An import writes the rows of its own log first, and then points the game at them.
journal = Table(
    "journal",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column("interaction", BigInteger, nullable=False, unique=True),
    Column("fight", Integer, nullable=False),
    Column("sealed", Boolean, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("entry", Text, nullable=False),
    Column("log", BigInteger, nullable=False, server_default="0"),
    Column("scene", Integer, nullable=False, server_default="0"),
    Index("journal_by_fight", "game", "log", "scene", "fight", "revision"),
)

# The game before each of its latest steps, for /undo. Each scene reuses its own slots, so nothing is pruned.
snapshots = Table(
    "snapshots",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("document", Text, nullable=False),
    Column("remembered", Text, nullable=False),
    Column("after", Text, nullable=False, server_default=""),  # see `Snapshot`
)

# Questions that the bot has asked, which a button may yet answer.
questions = Table(
    "questions",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column("question", Text, nullable=False),
)

# What a game keeps outside of play and undo: remembered foes, encounters, saved rolls and random tables.
library = Table(
    "library",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),  # the folded name
    Column("name", Text, nullable=False),
    Column("document", Text, nullable=False),
)

# Channels that play the game of another.
links = Table(
    "links",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("channel", BigInteger, primary_key=True),
    Column("kind", Text, nullable=False, server_default="link"),  # see `Link`
    Column("board_message", BigInteger),  # a scene's
    Index("links_by_channel", "channel", unique=True),
)

# What each fight is waiting for, and when the bot next has to do something about it.
timers = Table(
    "timers",
    metadata,
    Column("game", BigInteger, primary_key=True),
    Column("scene", Integer, primary_key=True),
    Column("due", BigInteger),  # Unix time; empty if nothing is due
    Column("timer", Text, nullable=False),
    Index("timers_by_due", "due"),
)
