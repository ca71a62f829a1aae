"""Looking into the database that a host's commands work on."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.terminal.speakers import Speakers

FILE = Path("data/strikechain.db")
DATABASE = f"sqlite:///{FILE}"


def member(name):
    return str(Speakers().find(name).id)


def sql(statement):
    with closing(sqlite3.connect(FILE)) as database, database:
        return database.execute(statement).fetchall()


def on_disk():
    return b"".join(file.read_bytes() for file in FILE.parent.glob(f"{FILE.name}*") if file.is_file()).lower()
