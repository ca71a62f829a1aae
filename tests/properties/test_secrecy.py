"""Random play around foes with unmistakable secrets, searching all that reaches a player for them."""

import re

from bot.cogs import commands
from bot.cogs.suggest import Typing, suggestions
from tests.properties.walk import CHANNEL, GM, PLAYERS, Walk

STATS = "ac 617, fortitude 618, reflex 619, will 621, insubstantial, resist necrotic, vulnerable thunder, regen 1"
NUMBERS = re.compile(
    r"(?<![\w.])(617|618|619|621|7919)(?![\w.])|insubstantial|resist necrotic|vulnerable thunder|regen"
)
MORALE_TOTAL = re.compile(r"Morale \w+: \d+")  # no secret, but d20 + Will - 10 may equal one


def text_of(message):
    buttons = [f"{button.label} {button.id.split(':', 2)[2]}" for button in message.buttons]
    files = [file.alt if file.name.endswith(".png") else file.data.decode() for file in message.files]
    return "\n".join([*(line.text for line in message.lines), *buttons, *files])


async def looking_around(walk):
    """What a player finds by looking: the board, the log and every autocomplete."""
    player = PLAYERS[0]
    found = [text_of((await walk.service.board(CHANNEL))[0]), text_of((await walk.run(player, "log")).private)]
    context = await walk.service.look(walk.call(player))
    for suggest in {
        o.suggest for c in commands().values() for o in c.options.values() if o.name not in ("stats", "traits")
    }:
        for options in ({}, {"as": "Zzyx", "who": "Zzyx"}, {"as": "Troll", "who": "Troll"}):
            found += await suggestions(suggest, Typing(context, "", options)) if suggest else []
    return "\n".join(found)


async def test_no_secret_reaches_a_player(store, system, seed):
    walk = Walk(store, seed, without=("game settings", "game gm", "game delete", "game import", "help"))
    walk.texts["stats"] = ["leader", "fearless", "ac 12"]  # a character's own traits are no secret
    await walk.set_up(system)
    await walk.run(GM, "foe add", name="Troll", hp=7919, stats=STATS)
    await walk.run(GM, "foe add", name="Zzyx", hp=7919, stats=f"{STATS}, hidden")
    await walk.run(GM, "power set", name="Qwopp", **{"as": "Zzyx"})
    revealed = False
    for step in range(250):
        member, typed, reply = await walk.step()
        game = (await walk.stored()).game
        revealed = revealed or any("Zzyx" in (c.name[:4], c.group) and not c.hidden for c in game.combatants.values())
        seen = text_of(reply.public)
        if member != GM:
            seen += text_of(reply.private)
        elif typed and reply.public and not reply.hide_options:
            seen += repr(typed)  # anyone can read the options behind a public response
        if step % 25 == 0:
            seen += await looking_around(walk)
        assert not NUMBERS.search(MORALE_TOTAL.sub("", seen)), (typed, seen)
        assert revealed or not re.search("Zzyx|Qwopp", seen), (typed, seen)
