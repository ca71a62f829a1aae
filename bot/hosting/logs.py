"""The log: short, on standard error, and without secrets."""

import logging
import re
from urllib.parse import quote

from bot.settings import Settings

# An interaction's token is in the address of each reply to it.
_REPLY_TOKEN = r"(?:(?<=/webhooks/)|(?<=/interactions/))\d+/[\w.-]+"


class Secrets:
    """Finds the bot's token, the database's password and interactions' tokens in text."""

    def __init__(self, settings: Settings) -> None:
        url = settings.url
        known = [settings.discord_token.get_secret_value(), url.password, *url.normalized_query.get("password", ())]
        forms = {form for secret in known if secret for form in (secret, quote(secret, safe=""))}
        self._pattern = re.compile("|".join([*map(re.escape, sorted(forms, key=len, reverse=True)), _REPLY_TOKEN]))

    def hidden(self, text: str) -> str:
        """The text with each secret replaced by ***."""
        return self._pattern.sub("***", text)


class _Redacting(logging.Formatter):
    """Hides secrets in the formatted text, so that tracebacks are covered too."""

    def __init__(self, secrets: Secrets) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.hidden(super().format(record))


def _not_about_voice(record: logging.LogRecord) -> bool:
    return "voice will NOT be supported" not in str(record.msg)


def _without_traceback(record: logging.LogRecord) -> bool:
    """Log only the cause of a lost connection, which is routine and is retried."""
    if record.exc_info:
        record.msg, record.args, record.exc_info = f"{record.getMessage()} ({record.exc_info[1]})", None, None
    return True


def start_logging(level: str, secrets: Secrets) -> None:
    """Log to standard error at this level, with secrets hidden."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(secrets))
    # At DEBUG the libraries would write out every message and every row, GMs' secrets included.
    logging.basicConfig(handlers=[handler], level="WARNING" if level in ("DEBUG", "INFO") else level)
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(level)
    if level == "DEBUG":
        logging.getLogger("discord").setLevel("INFO")
    logging.getLogger("discord.client").addFilter(_not_about_voice)
    logging.getLogger("discord.shard").addFilter(_without_traceback)
