"""Bringing a database's tables up to date at start-up."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.store.engine import copy_sqlite
from bot.store.errors import StoreError, failing

HEAD = "0005"
SCRIPTS = "migrations:."
_POSTGRES_LOCK = 0x5712_1CEC


def migrate(connection: Connection, file: Path | None) -> None:
    """Create or upgrade the tables. Call it inside a transaction, so that a failure leaves the database as it was."""
    if connection.dialect.name == "postgresql":  # shards start together
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _POSTGRES_LOCK})
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    made = inspect(connection).has_table("alembic_version")
    version = connection.scalar(text("SELECT version_num FROM alembic_version")) if made else None
    if version == HEAD:
        return

    # Imported only when needed, since it adds 10 MB and a third of a second to a start.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS)
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if version is not None and version not in known:
        raise StoreError("The database was made by a newer Strikechain, and is untouched; upgrade the bot to open it.")
    if version is not None and file:
        _back_up(file, file.with_name(f"{file.name}.{version}.backup"))
    with failing(f"The database's tables could not be {'upgraded' if made else 'made'} ({{}}), and it is as it was."):
        command.upgrade(config, "head")


def _back_up(file: Path, backup: Path) -> None:
    """Copy the file before an upgrade. A retry replaces the copy, so that a restart loop cannot fill the disk."""
    partial = backup.with_suffix(".partial")
    with failing("The database needs an upgrade, but cannot be backed up first ({}); it is untouched."):
        partial.unlink(missing_ok=True)
        try:
            copy_sqlite(file, partial)
            partial.replace(backup)
        finally:
            partial.unlink(missing_ok=True)
