import json
import re

import pytest

from rules.systems import SYSTEMS
from tests.table import text_of

SECRETS = re.compile(r"Zzyx|Qwopp|fearless|insubstantial|\b(7919|7900|617|621|513)\b")


@pytest.mark.parametrize("look", ["cards", "plain"])
@pytest.mark.parametrize("system", SYSTEMS)
async def test_nothing_a_player_can_see_holds_a_secret(table, system, look):
    readable_options = []

    async def gm(command, **options):
        seen = await table.gm(command, **options)
        if not seen.result.ephemeral:
            readable_options.append(json.dumps(options))
        return seen

    stats = "ac 617, will 621, stealth +513, insubstantial"
    await gm("game start", system=system)
    if look == "plain":
        await table.plain()
    await table.ana("char set", hp=40)
    await gm("foe add", name="Troll", hp=7919, stats=stats)
    assert SECRETS.search((await gm("foe add", name="Zzyx", hp=7919, stats=f"{stats}, hidden, fearless")).private)
    await gm("power set", name="Qwopp", bonus=513, as_="Zzyx")
    await gm("power set", name="Qwopp", bonus=513, as_="Troll")
    await gm("power remove", name="Qwopp", as_="Troll")
    await gm("surprise", ambush="foes")
    await gm("fight start")
    await gm("effect add", who="Zzyx", name="dazed", until="1 round")
    await gm("effect add", who="Ana", name="marked", until="end of Zzyx's turn")
    await gm("hp", change="-1", who="Zzyx")
    await gm("undo")
    await gm("hp", change="=7900", who="Troll")
    await gm("undo")
    await gm("foe edit", name="Troll", stats="ac 617")
    await gm("foe show", name="Troll")
    await gm("morale")
    await gm("odds", target="Troll", as_="Ana")
    await table.gm.press("GM")

    for command, options in [
        ("attack", {"target": "Zz"}),
        ("attack", {}),
        ("hp", {"change": "-1", "who": "z"}),
        ("power list", {"as_": "Troll"}),
        ("char show", {"name": "Troll"}),
        ("foe show", {}),
        ("odds", {"target": "Troll"}),
        ("luck", {}),
        ("undo", {}),
        ("board", {}),
    ]:
        await table.ana(command, **options)
    await table.ana.press("GM")
    suggested = [
        await table.ana.suggest(command, option, **others)
        for command, option, others in [
            ("attack", "target", {}),
            ("attack", "power", {"as_": "Zzyx"}),
            ("foe edit", "name", {}),
            ("foe add", "name", {}),
            ("effect add", "until", {}),
        ]
    ]
    await gm("fight end")
    log = await (await table.ana("log")).files()

    messages = table.ana.history()
    assert table.board_message.flags.components_v2 == (look == "cards")
    # Whole components, for the ids of buttons, the options of menus and the descriptions of pictures.
    components = [str(component.to_dict()) for message in messages for component in message.components]
    everything = [*map(text_of, messages), *components, *readable_options, *map(str, suggested)]
    everything += [data.decode() for data in log.values()]
    assert "Troll" in str(everything)
    assert [text for text in everything if SECRETS.search(text)] == []


async def test_a_hidden_foe_has_no_turn_until_it_acts(table):
    await table.ana("char set", hp=40)
    await table.gm("foe add", name="Lurker", stats="hidden")
    await table.gm("fight start", rolled="15 3")
    assert "The foes' turn" in await table.ana("attack", target="Lurker")
    assert (await table.combatant("Lurker")).health.lost == 0
    assert "Lurker comes out of hiding" in (await table.gm("attack", as_="Lurker")).public
    assert "Lurker" in table.board


async def test_a_character_may_share_a_hidden_foes_name(table):
    await table.gm("foe add", name="Shadow", stats="hidden")
    assert "Shadow: 9/9" in (await table.ana("char set", name="Shadow", hp=9)).public


async def test_foe_health_can_be_shown_as_numbers(table):
    await table.gm("foe add", name="Imp", hp=30)
    assert "Imp is hurt" in await table.ana("attack", rolled="2 3")
    await table.gm("game settings", name="foe_health", value="numbers")
    assert "Imp: 24/30" in await table.ana("attack", rolled="2 3")


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_the_gm_alone_is_reminded_of_a_hidden_foe(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set")
    await table.gm("foe add", name="Lurk", stats="hidden")
    started = await table.gm("fight start")
    assert "Still hidden" in started.private
    assert "Lurk" not in started.public
    assert "/attack as:Lurk" in (await table.gm.press("GM")).private


async def test_visible_foes_are_numbered_as_if_none_were_hidden(table):
    await table.gm("foe add", name="Imp", count=3, stats="hidden")
    assert (await table.gm("foe add", name="Imp", stats="no hidden")).public == "Imp appears."
    seen = await table.gm("foe add", name="Imp")
    assert seen.public == "Imp 2 appears."
    assert "The hidden Imp 2 is now Imp 4" in seen.private
    foes = (await table.game()).foes
    assert [(foe.name, foe.hidden) for foe in foes] == [
        *(("Imp 1", True), ("Imp 4", True), ("Imp 3", True)),
        *(("Imp", False), ("Imp 2", False)),
    ]


async def test_hidden_foes_take_only_the_entered_faces_that_are_left_over(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.gm("foe add", name="Lurker", count=2, stats="hidden")
    await table.gm("foe add", name="Orc")
    seen = await table.gm("fight start", rolled="15 7 3")
    assert "Ana: 15 (d20: 15)\nOrc: 7\n" in seen.public
    assert "Entered by hand: 15" in seen.public.splitlines()
    assert "Lurker 1 (hidden): 3" in seen.private


@pytest.mark.parametrize("rolled", ["{} 1 1", "{} 9", "{} 1 1 1"])
async def test_a_refusal_does_not_tell_a_hit_from_a_miss(table, rolled):
    await table.gm("game start", system="boxes")
    await table.gm("game settings", name="damage_dice", value="on")
    await table.gm("foe add", name="Orc", stats="ac 23")
    miss, hit = [await table.ana("attack", damage="d8", rolled=rolled.format(face)) for face in (16, 17)]
    assert not miss.public
    assert miss.private == hit.private


async def test_a_miss_at_a_secret_defence_takes_its_damage_die_or_does_without(table):
    await table.gm("game start", system="boxes")
    await table.gm("game settings", name="damage_dice", value="on")
    await table.gm("foe add", name="Orc", stats="ac 23")
    assert "Spare dice: 5 (d8)" in (await table.ana("attack", damage="d8", rolled="16 5")).public
    assert (await table.ana("attack", damage="d8", rolled="16")).public.endswith("Entered by hand: 16")
