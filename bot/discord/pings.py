"""Where a reply's pings go. One inside a card reaches a phone with no text, so it gets a plain message of its own."""

from collections.abc import Collection

from bot.discord.messages import is_card, payloads
from bot.replies.reply import Line, Message, Reply


def _take(message: Message, staying: Collection[int] = ()) -> Message:
    """Take the pings out of a message, and return their lines as a plain one."""
    taken = [line for line in message.written if line.ping and line.ping not in staying]
    message.written = [line if line.ping in staying else line._replace(ping=None) for line in message.written]
    return Message(taken)


def set_apart(message: Message, watching: Collection[int] = ()) -> Message:
    """Return the pings that would not notify well where they are. Those who are `watching` see the card anyway."""
    if message.card and message.card.state == "changed":  # an edit notifies nobody
        return _take(message)
    absent = any(line.ping and line.ping not in watching for line in message.written)
    return _take(message, watching) if absent and is_card(payloads(message, file_limit=0)[0]) else Message()


def keep_away(reply: Reply) -> Message:
    """Make a reply fit for a channel other than its fight's. Return the pings that it loses, for that channel."""
    if reply.board == "this":
        reply.board = ""
        reply.public.add([Line("This is a copy. The board that is kept up to date is in another channel.", "hint")])
    return _take(reply.public)
