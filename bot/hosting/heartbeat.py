"""A file that the running bot keeps fresh, and that `health` reads. It is empty while all is well."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from bot.errors import HostError
from bot.settings import Settings
from bot.store.engine import sqlite_file

BEAT_SECONDS = 5
STALE_SECONDS = 20
_FULL_BYTES = 100_000


class Heartbeat:
    """One process's heartbeat file: beside a SQLite database, and otherwise in the temporary folder."""

    def __init__(self, settings: Settings) -> None:
        shards = "".join(f".{shard}" for shard in sorted(settings.shard_ids)[:1])
        database = crc32(settings.url.render_as_string(hide_password=True).encode())
        beside = sqlite_file(settings.url) or Path(tempfile.gettempdir(), f"strikechain-{database:08x}")
        self.file = beside.with_name(f"{beside.name}{shards}.heartbeat")

    def beat(self, trouble: str = "") -> None:
        """Write what is wrong, if anything. The file is replaced: never half written, and no link is followed."""
        with tempfile.TemporaryDirectory(dir=self.file.parent, prefix=".heartbeat") as folder:
            fresh = Path(folder, "beat")
            fresh.write_text(trouble, encoding="utf-8")
            fresh.replace(self.file)

    def stop(self) -> None:
        """Remove the file."""
        with suppress(OSError):
            self.file.unlink()

    def check(self) -> None:
        """Raise HostError unless the bot has recently reported that all is well."""
        try:
            silence, trouble = time.time() - self.file.stat().st_mtime, self.file.read_text(encoding="utf-8")
        except FileNotFoundError:
            raise HostError(
                "The bot is not running; start it, or run this in its folder and with its settings."
            ) from None
        except OSError as error:
            raise HostError(f"{self.file} cannot be read ({error.strerror}); run this as the bot's user.") from None
        if shutil.disk_usage(self.file.parent).free < _FULL_BYTES:  # the bot cannot even write that it is in trouble
            raise HostError(f"The disk that holds {self.file.parent.resolve()} is full; free some space.")
        if abs(silence) > STALE_SECONDS:
            raise HostError(f"The bot has been silent for {abs(silence):.0f} seconds; read its log, and restart it.")
        if trouble:
            raise HostError(trouble)
