"""What the host sets, in the environment or in `.env`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from sqlalchemy import URL

from bot.errors import HostError
from bot.store.engine import read_url

GET_A_TOKEN = (
    "open your application at https://discord.com/developers/applications, press Reset Token on its Bot page, "
    "and put the result in .env as DISCORD_TOKEN=..."
)
_EXPECTED = {
    "guild_id": "a server's id, all digits (in Developer Mode, right-click the server and Copy Server ID)",
    "shard_count": "a whole number from 1 up",
    "shard_ids": "shard numbers separated by commas, such as 0,1",
    "daily_backups": "the number of daily backups to keep, or 0 for none",
    "log_level": "DEBUG, INFO, WARNING, ERROR or CRITICAL",
}


def _unquoted(text: str) -> str:
    """Strip quotes, which `docker run --env-file` leaves around a value."""
    return text.strip().strip("\"'")


_Token = Annotated[SecretStr, BeforeValidator(lambda text: _unquoted(text).removeprefix("Bot "))]
_Url = Annotated[SecretStr, BeforeValidator(_unquoted)]
_ShardIds = Annotated[frozenset[NonNegativeInt], NoDecode, BeforeValidator(lambda text: text.replace(",", " ").split())]
_Level = Annotated[
    Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"], BeforeValidator(lambda t: _unquoted(t).upper())
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", validate_default=False
    )

    discord_token: _Token = SecretStr("")
    database_url: _Url = SecretStr("sqlite+aiosqlite:///data/strikechain.db")
    guild_id: Annotated[int, Field(gt=0, lt=2**64)] | None = None
    shard_count: PositiveInt | None = None
    shard_ids: _ShardIds = frozenset()
    daily_backups: NonNegativeInt = 7
    log_level: _Level = "INFO"

    @property
    def url(self) -> URL:
        """DATABASE_URL, parsed and checked."""
        return read_url(self.database_url.get_secret_value())

    def token(self) -> str:
        """DISCORD_TOKEN. Raises HostError if it is missing or cannot be a token."""
        token = self.discord_token.get_secret_value()
        if not token:
            raise HostError(f"DISCORD_TOKEN is not set; {GET_A_TOKEN}")
        if not (token.isascii() and token.isprintable()) or " " in token:
            raise HostError(f"DISCORD_TOKEN holds a space or another character that no token has; {GET_A_TOKEN}")
        return token


def read_settings() -> Settings:
    """Read and check the settings. An error never repeats a value, which may be a secret on the wrong line."""
    try:
        settings = Settings()
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise HostError(f"{name.upper()} cannot be read; set it to {_EXPECTED[name]}, or leave it out.") from None
    except UnicodeError:
        raise HostError("The .env file is not UTF-8 text; save it again as UTF-8.") from None
    except OSError as error:
        raise HostError(f"The .env file cannot be read ({error.strerror}); let this user read it.") from None
    if settings.shard_ids and max(settings.shard_ids) >= (settings.shard_count or 0):
        raise HostError(
            "SHARD_IDS names a shard that SHARD_COUNT does not have; "
            "set SHARD_COUNT to the number of shards over all processes, and number them from 0."
        )
    return settings
