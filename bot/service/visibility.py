"""Which of a game's scenes a member may know of: those whose channels they can open."""

import asyncio
from collections.abc import AsyncIterator, Collection

from bot.replies.reply import Line
from bot.service.context import RequestContext
from bot.service.invocation import Access
from bot.store.links import linked_channels
from bot.store.records import JournalRow
from rules.core.game import HOME, Combatant
from rules.core.scenes import scene_of


async def access_to(context: RequestContext, numbers: Collection[int], exact: bool = False) -> dict[int, Access]:
    """Whether the caller can open each of these scenes. One that has no channel in this game is `gone`.

    A public thread is judged by its channel. `exact` also asks Discord whether it is still there.
    """
    scenes, invocation = context.stored.game.scenes, context.invocation
    others = {number: scenes[number] for number in numbers if number not in (HOME, context.stored.scene)}
    deciding = {number: one.channel if exact else one.parent or one.channel for number, one in others.items()}
    channels = [*{*deciding.values()} - {0}]
    answers = dict(zip(channels, await asyncio.gather(*map(invocation.opens, channels)), strict=True))
    played_in = set(await linked_channels(context.store, context.stored.id, "scene")) if others else set()
    found: dict[int, Access] = dict.fromkeys(numbers, "seen")
    for number, scene in others.items():
        ours = scene.closed or scene.channel in played_in or scene.parent == context.stored.id  # or it was imported
        found[number] = answers.get(deciding[number], "gone") if ours else "gone"
    return found


def may_know(context: RequestContext, access: Access) -> bool:
    """What has lost its channel is left to the GM."""
    return access == "seen" or (access == "gone" and context.caller.gm)


async def visible(context: RequestContext, numbers: Collection[int]) -> list[int]:
    """Those of these scenes that the caller may know of."""
    return [number for number, access in (await access_to(context, numbers)).items() if may_know(context, access)]


async def visible_rows(context: RequestContext, rows: AsyncIterator[JournalRow]) -> AsyncIterator[JournalRow]:
    """The rows, less what others did in private threads that were no scenes, and that the caller cannot open."""
    threads = {context.invocation.channel: True}
    async for row in rows:
        if (thread := row.entry.private_to) and row.entry.caller.id != context.caller.id:
            if thread not in threads:
                threads[thread] = may_know(context, await context.invocation.opens(thread))
            if not threads[thread]:
                continue
        yield row


async def fight_of(context: RequestContext, character: Combatant) -> Line:
    """Say where a character is fighting, with its name and link if the caller can open it. For a private reply."""
    there = context.stored.at(context.game.elsewhere.fighting[character.id])
    if (await access_to(context, [there.scene]))[there.scene] != "seen" or not context.invocation.server:
        return Line(f"{character.name} is in a fight in another scene.")
    name = scene_of(there.game, there.scene).name or "the game's own channel"
    return Line(f"{character.name} is in a fight in {name}.", link=(context.invocation.server, there.channel))
