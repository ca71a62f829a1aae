"""Who may use a game through a linked channel."""

from bot.service.context import RequestContext
from rules.errors import RuleError

_REFUSALS = {
    "unseen": "This channel plays the game of another, which you cannot see. Only its GMs and those who can may play.",
    "unknown": (
        "This channel plays the game of another, and the bot cannot tell who sees that one. Only GMs can play "
        "here. Play in the game's own channel, or ask an admin to give the bot View Channel there."
    ),
    "gone": (
        "This game's own channel is gone, so only its GMs and players can use it. A GM lets you in by giving you a "
        "character with /char set player."
    ),
}


async def check_access(context: RequestContext) -> None:
    """Refuse a caller who is no GM, and cannot see the game's own channel just now."""
    caller = context.caller
    if caller.gm:
        return
    access = await context.invocation.access(context.stored.id)
    if access == "seen" or (access == "gone" and any(map(caller.plays, context.game.characters))):
        return
    raise RuleError(_REFUSALS[access])
