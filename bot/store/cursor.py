"""One cursor for all of a SQLite connection's writes.

aiosqlite goes to its thread and back to open a cursor, again to run a statement, and again to close the cursor. An
action saves with four statements, so keeping the cursor spares it eight of thirteen trips.
"""

from typing import Any

from sqlalchemy.dialects.sqlite.aiosqlite import SQLiteExecutionContext_aiosqlite


class _KeptOpen:
    """A cursor that lasts as long as its connection."""

    def __init__(self, cursor: object) -> None:
        self._cursor = cursor

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)

    def close(self) -> None:
        """A write leaves no rows to let go of."""


class ReusingCursor(SQLiteExecutionContext_aiosqlite):
    """How SQLAlchemy runs one statement. A query still gets a cursor of its own."""

    def create_cursor(self) -> Any:
        if not self.is_crud:
            return super().create_cursor()
        kept = self.connection.info  # which SQLAlchemy empties when it connects anew
        if "cursor" not in kept:
            kept["cursor"] = _KeptOpen(super().create_cursor())
        return kept["cursor"]
