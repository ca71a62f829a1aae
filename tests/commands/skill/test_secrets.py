import re

import pytest

from bot.store.engine import IN_MEMORY
from bot.store.store import Store
from rules.validation import check_game
from tests.properties.test_secrecy import looking_around, text_of
from tests.properties.walk import GM, WALKS, Walk
from tests.table import text_of as message_text


async def all_that_ana_sees(table):
    log = await (await table.ana("log")).files()
    return "\n".join([*map(message_text, table.ana.history()), *map(bytes.decode, log.values())])


async def test_players_see_a_foes_totals_and_damage_but_not_its_numbers(fight):
    await fight.gm("foe add", name="Troll", stats="ac 617, will 621, insight +300, attack +400, hits 719, regen 5")
    await fight.gm("power set", name="Qwopp", damage="2d12+77", traits="sneak attack", as_="Troll")
    assert (await fight.gm("attack", as_="Troll", power="Qwopp", target="Bryn")).result.ephemeral
    await fight.ana("declare", text="I lie", skill="bluff", vs="contest", target="Troll")
    await fight.bryn("attack", target="Troll")
    await fight.gm("round roll", rolled="12 9 20")
    assert "d20: 12 + 400 attack = 412" in (await fight.gm.press("GM")).private
    assert (await fight.gm("fix", who="Troll", bonus=55)).result.ephemeral
    assert "Troll attacks Bryn: 5 hits\nTotal 467, against AC 15" in (await fight.gm("round resolve")).public
    await fight.gm("next")
    await fight.gm.press("Same again")
    await fight.gm("fight end")
    secrets = r"\b(617|621|300|310|400|71[789]|77)\b|\+ 55|Qwopp|sneak|regen"
    assert re.findall(secrets, await all_that_ana_sees(fight)) == []


async def test_a_hidden_foe_declares_and_rolls_unseen_and_appears_when_it_acts(fight):
    await fight.gm("foe add", name="Zzyx", stats="hidden")
    await fight.ana("attack", target="Goblin 1")
    await fight.bryn("round ready")
    await fight.gm("attack", as_="Goblin", target="Bryn")
    assert "Everyone is Ready" in fight.board
    for target in ("Bryn", "Ana"):
        seen = await fight.gm("declare", text="Qwopp", kind="attack", target=target, trigger="Qwopp", as_="Zzyx")
        assert (seen.public, "Zzyx" in seen.private) == ("", True)
    assert "Everyone is Ready" in fight.board

    seen = await fight.gm("round roll", rolled="13 2 3 13  19 17")
    assert "19 · Zzyx" in seen.private
    assert re.findall(r"(?m)^\d+ · ([^:]+)", seen.public) == ["Ana", "Goblin 2", "Goblin 1"]
    assert "Tie" not in seen.public
    assert "Entered by hand: 13" in seen.public.splitlines()
    assert "Goblin 2 goes next" in (await fight.gm("round resolve", steps=1)).public
    assert "Trigger" not in seen.buttons
    assert not re.search("Zzyx|Qwopp", await all_that_ana_sees(fight))
    assert "Zzyx comes out of hiding.\nZzyx attacks Ana: 2 hits" in (await fight.gm.press("Step")).public


@pytest.mark.parametrize("seed", range(WALKS))
async def test_random_rounds_stay_sound_and_keep_a_hidden_foe_hidden(seed, caplog):
    store = Store(IN_MEMORY)
    await store.open()
    walk = Walk(store, seed)
    played = ("declare", "attack", "round", "next", "fix", "undo", "hp", "foe remove", "char away", "surprise")
    walk.commands = {name: command for name, command in walk.commands.items() if name.startswith(played)}
    walk.texts |= {"text": ["I lunge", "Jab " * 40], "trigger": ["Jab if it runs; duck"]}
    await walk.set_up("skill")
    for step in range(300):
        if step % 50 == 0:
            secret = f"Zzyx{step:03}"
            await walk.run(GM, "fight start")
            await walk.run(GM, "foe add", name=secret, stats="hidden, hits 30")
        typed, reply = await walk.step()
        member = typed.member
        game = (await walk.stored()).game
        assert not caplog.records, typed
        check_game(game)
        seen = text_of(reply.public) + text_of(reply.private) * (member != GM)
        if typed.options and member == GM and reply.public and not reply.hide_options:
            seen += str(typed)
        if step % 50 == 49:
            seen += await looking_around(walk, secret)
        if any(one.name == secret and not one.hidden for one in game.foes):
            secret = "nothing any more"
        assert secret not in seen, (typed, seen)
    await store.close()


@pytest.mark.parametrize("aim", [{}, {"target": "Ogre", "vs": "level"}])
async def test_a_check_on_the_table_keeps_a_foes_level_secret(fight, aim):
    await fight.gm("foe add", name="Ogre", level=7)
    await fight.ana("declare", text="I sneak", skill="stealth", **aim)
    await fight.gm("declare", text="climbs", skill="athletics", as_="Ogre")
    await fight.gm("round roll", rolled="14 3")
    seen = await fight.gm("round resolve")
    assert "marginal success\nd20: 14, against the difficulty table" in seen.public
    assert "against DC 5 / 10 / 15 (level 1)" in seen.public  # the party's level
    assert not re.search("level 7|8 / 14 / 19", await all_that_ana_sees(fight))
    (log,) = (await (await fight.gm("log")).files()).values()
    assert b"DC 8 / 14 / 19 (level 7)" in log
