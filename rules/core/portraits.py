"""Links to pictures. They are only passed on, and never fetched."""

import re

from rules.errors import RuleError

MAX_LINK = 1000
# Discord refuses a whole message for one malformed link, so this takes less than a browser does.
_LINK = re.compile(
    r"https://(?P<host>(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+(?:[a-z]{2,63}|xn--[a-z0-9-]{0,58}[a-z0-9]))"
    r"(?::(?P<port>[1-9][0-9]{0,4}))?(?:[/?#].*)?",
    re.ASCII | re.IGNORECASE,
)
_STRAY = re.compile(r"[^A-Za-z0-9._~:/?#@!$&'()*+,;=%-]|%(?![0-9A-Fa-f]{2})|#(?=.*#)")
_ATTACHMENT = re.compile(r"https://(?:cdn|media)\.discordapp\.(?:com|net)/(?:ephemeral-)?attachments/", re.IGNORECASE)
_CURE = "Copy the picture's address, such as https://example.com/mira.png, or give none to remove it."


def read_portrait(text: str) -> str | None:
    """A typed link, checked; None for `none`."""
    link = text.strip()
    if link.lower() == "none":
        return None
    if len(link) > MAX_LINK:
        raise RuleError(f"A portrait's link holds at most {MAX_LINK:,} characters, and that one has {len(link):,}.")
    if not link.lower().startswith("https://"):
        raise RuleError(f"A portrait is a link that starts with https://. {_CURE}")
    if stray := _STRAY.search(link):
        what = "a space" if stray[0].isspace() else f"the character {stray[0]!r} there"
        raise RuleError(f"A portrait's link cannot hold {what}. {_CURE}")
    found = _LINK.fullmatch(link)
    if not found or len(found["host"]) > 253 or int(found["port"] or 0) > 65535:
        raise RuleError(f"A portrait's link needs a site's name after https://. {_CURE}")
    return link[: found.end("host")].lower() + link[found.end("host") :]


def expires(link: str) -> bool:
    """Whether the link is to a file that was posted in Discord."""
    return bool(_ATTACHMENT.match(link))
