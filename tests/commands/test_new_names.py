"""A new name never makes a second character, takes over a word or overwrites a sheet unasked."""

import pytest

from tests.files.builders import dnd4e


@pytest.fixture
async def party(table):
    await table.gm("game start", system="strikes")
    await table.elvae("char set", name="Elvae Windcrush", hp=30)
    await table.ana("char set", name="Ana", hp=30)
    return table


async def sheets(table):
    return {one.name: one.sheet.hp for one in (await table.game()).combatants.values()}


BEFORE = {"Elvae Windcrush": 30, "Ana": 30}


@pytest.mark.parametrize("typed", ["Elvae", "windcrush", "Elvea", "Elvae Windcrush the Bold"])
@pytest.mark.parametrize("caller", ["gm", "elvae"])
async def test_part_of_a_name_or_a_slip_asks(party, caller, typed):
    member = getattr(party, caller)
    asked = await member("char set", name=typed, hp=70)
    assert await sheets(party) == BEFORE
    await member.press("Change Elvae Windcrush", on=asked)
    assert await sheets(party) == BEFORE | {"Elvae Windcrush": 70}
    await member.press(f"Create {typed}", on=await member("char set", name=typed, hp=5))
    assert await sheets(party) == BEFORE | {"Elvae Windcrush": 70, typed: 5}


async def test_names_that_are_plainly_new_ask_nothing(party):
    await party.bryn("char set", name="Elvae", hp=1)  # the other Elvae is not Bryn's to change
    for name in ("Guard A", "Guard B", "Guard 10", "Guard 1", "Ana's wolf"):
        assert (await party.gm("char set", name=name)).public
    assert len(await sheets(party)) == 8


async def test_a_player_is_told_of_a_character_who_waits_for_one(party):
    await party.gm("char set", name="Dov Ironhand")
    asked = await party.dov("char set", name="Dov", hp=9)
    assert (asked.buttons, "Dov Ironhand" in asked.private) == (["Create Dov"], True)


async def test_a_rename_makes_nobody(party):
    assert not (await party.gm("char set", name="Zed", rename="Zod")).public
    await party.gm.press("Change Elvae Windcrush", on=await party.gm("char set", name="Elvae", rename="Vex"))
    assert await sheets(party) == {"Vex": 30, "Ana": 30}


@pytest.mark.parametrize("word", ["party", "the party", "everyone"])
async def test_the_gm_may_mean_the_whole_party(party, word):
    asked = await party.gm("char set", name=word, hp=70)
    assert await sheets(party) == BEFORE
    await party.gm.press("Change everyone", on=asked)
    assert await sheets(party) == dict.fromkeys(BEFORE, 70)
    await party.gm.press(f"Create {word}", on=await party.gm("char set", name=word))
    assert word in await sheets(party)


async def test_me_is_my_character(party):
    await party.ana("char set", name="me", hp=70)
    assert await sheets(party) == BEFORE | {"Ana": 70}


@pytest.mark.parametrize(
    ("caller", "command", "options"),
    [
        ("bryn", "char set", {"name": "party"}),
        ("bryn", "char set", {"name": "Imp"}),
        ("ana", "char set", {"rename": "foes"}),
        ("gm", "foe add", {"name": "party"}),
        ("gm", "foe save", {"name": "me"}),
        ("gm", "foe edit", {"name": "Imp 1", "rename": "Party"}),
        ("gm", "encounter add", {"name": "Lair", "foe": "all"}),
    ],
)
async def test_a_word_that_commands_use_is_a_name_only_on_purpose(party, caller, command, options):
    await party.gm("foe add", name="Imp", count=2)
    member, before = getattr(party, caller), await party.game()
    assert (await member(command, **options)).buttons == ["Use it as a name"]
    assert await party.game() == before
    assert "Use it as a name" not in (await member.press("Use it as a name")).buttons


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
@pytest.mark.parametrize("how", ["name", "rename"])
async def test_a_hidden_foe_makes_way_for_a_character(party, system, how):
    await party.gm("game start", system=system)
    await party.gm("foe add", name="Wolf", hp=50, stats="hidden")
    seen = await (party.bryn if how == "name" else party.ana)("char set", **{how: "Wolf"}, hp=30)
    log = (await (await party.ana("log")).files())["log.txt"].decode()
    assert not any(word in text for word in ("Wolf 2", "hidden") for text in (seen.public, seen.private, log))
    assert "Wolf 2" not in await party.ana.suggest("hp", "who", "Wolf")
    assert await party.gm.suggest("hp", "who", "Wolf") == ["Wolf", "Wolf 2"]
    assert "Wolf 2 appears" in await party.gm("foe edit", name="Wolf", stats="no hidden")
    await party.gm("effect add", who="Wolf", name="slowed")
    await party.gm("effect add", who="Wolf 2", name="dazed")
    wolves = [await party.combatant(name) for name in ("Wolf", "Wolf 2")]
    assert [(one.side, one.effects[0].name) for one in wolves] == [("party", "slowed"), ("foes", "dazed")]


async def test_a_character_whom_the_gm_makes_gives_no_hidden_foe_away(party):
    for name in ("Wolf", "Dov"):
        await party.gm("foe add", name=name, stats="hidden")
    seen = [await party.gm("char set", name="Wolf"), await party.gm("char set", player=party.dov)]
    assert [one.name for one in (await party.game()).party[2:]] == ["Wolf", "Dov"]
    assert [(" 2" in one.public, " 2" in one.private) for one in seen] == [(False, True)] * 2


async def test_even_the_longest_name_makes_way(party):
    name = "W" * 64
    await party.gm("foe add", name=name, stats="hidden")
    assert (await party.bryn("char set", name=name)).public
    assert len(await sheets(party)) == 4


async def join(member, **typed):
    return await member.submit(await member.press("Join"), **typed)


async def test_the_join_form_overwrites_no_sheet_unasked(party):
    asked = await join(party.gm, name="ana", hp="70")
    assert (asked.buttons[:2], await sheets(party)) == (["Change Ana", "Create Ana 2"], BEFORE)
    await party.gm.press("Create Ana 2")
    assert await sheets(party) == BEFORE | {"Ana 2": 70}
    await party.gm.press("Change Ana", on=await join(party.gm, name="Ana", hp="5"))
    assert (await join(party.bryn, name="Ana", hp="1")).refused("Choose another name")
    assert await sheets(party) == BEFORE | {"Ana": 5, "Ana 2": 70}


async def test_a_join_form_left_open_overwrites_nothing_made_since(party):
    form = await party.bryn.press("Join")
    await party.bryn("char set", hp=44)
    assert "Change Bryn" in (await party.bryn.submit(form, hp="1")).buttons
    assert (await sheets(party))["Bryn"] == 44


async def test_joining_as_a_character_whom_the_gm_prepared(party):
    await party.gm("char set", name="Bryn", hp=44)
    await party.bryn.press("Play Bryn as they are", on=await join(party.bryn, hp="1"))
    bryn = await party.combatant("Bryn")
    assert (bryn.player, bryn.sheet.hp) == (party.bryn.actor.id, 44)


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("char import", ("hero.dnd4e", dnd4e(name="Elvae"))),
        ("game import", ("party.csv", b"Character,Level\nElvae,3\n")),
    ],
    ids=["builder", "roster"],
)
@pytest.mark.parametrize(("tap", "levels"), [("Update Elvae Windcrush", [3, 1]), ("Create Elvae", [1, 1, 3])])
async def test_an_import_asks_about_a_like_name(party, command, file, tap, levels):
    await party.gm(command, file=file)
    assert await sheets(party) == BEFORE
    if "Replace" in (await party.gm.press(tap)).buttons:
        await party.gm.press("Replace")
    assert [one.sheet.level for one in (await party.game()).party] == levels


async def test_an_import_asks_about_a_word_that_commands_use(party):
    for command, file in (
        ("char import", ("hero.dnd4e", dnd4e(name="Party"))),
        ("game import", ("party.csv", b"Character,HP\nParty,120\n")),
    ):
        assert (await party.gm(command, file=file)).buttons == ["Use it as a name"]
    assert await sheets(party) == BEFORE
