"""The options that hosts put in a PostgreSQL URL, in the terms that asyncpg knows."""

import logging
import os

from sqlalchemy import URL

from bot.store.errors import StoreError

log = logging.getLogger(__name__)

_SWITCH = ("true", "false", "1", "0")
_TLS_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")  # weakest first
_SSL = {"true": "require", "1": "require", "false": "disable", "0": "disable"} | {mode: mode for mode in _TLS_MODES}


def read_options(url: URL, usual_seconds: float) -> tuple[dict[str, str], float | None]:
    """The options for asyncpg, and how long to wait for a connection.

    asyncpg sends the server any option that it does not know, as a setting, and the server refuses an unknown one.
    """
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    _take(options, "pgbouncer", _SWITCH)  # every connection is fit for a pooler
    _settle_tls(options)
    seconds = options.pop("connect_timeout", None)
    if seconds is None:
        return options, usual_seconds
    if not seconds.isdecimal():
        raise StoreError("The database URL's connect_timeout must be a whole number of seconds, such as 10.")
    return options, float(seconds) or None


def _take(options: dict[str, str], name: str, choices: tuple[str, ...]) -> str:
    """Remove an option, and return its value, or "" if it was not given."""
    value = options.pop(name, "").lower()
    if value and value not in choices:
        raise StoreError(f"The database URL's {name} must be one of {', '.join(choices)}.")
    return value


def _settle_tls(options: dict[str, str]) -> None:
    """Set sslmode to the strongest mode that any option asks for."""
    modes = [_take(options, "sslmode", _TLS_MODES), _SSL.get(_take(options, "ssl", tuple(_SSL)), "")]
    bound = _take(options, "channel_binding", ("disable", "prefer", "require")) == "require"
    if not any(modes) and not bound:
        return
    if not modes[0] and (bound or modes[1] != "disable") and os.environ.get("PGSSLMODE") in _TLS_MODES[1:]:
        modes[0] = os.environ["PGSSLMODE"]  # it stands in for a missing sslmode
    mode = max(filter(None, [*modes, "require" if bound else ""]), key=_TLS_MODES.index)
    if "disable" in modes and mode != "disable":
        raise StoreError("The database URL turns TLS both on and off; keep one of sslmode, ssl and channel_binding.")
    if bound:
        advice = "" if mode == "verify-full" else " To verify the server, set sslmode=verify-full and sslrootcert."
        log.warning("The PostgreSQL driver cannot do channel_binding, so TLS is required instead.%s", advice)
    options["sslmode"] = mode
