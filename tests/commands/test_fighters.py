"""Joining and leaving a fight that is on, and characters who are elsewhere."""

import pytest

from tests.commands.systems import every_system, is_sound, seat, with_turns

ELSEWHERE = "in a fight in"


async def brawl(table, system, *people, hp=300):
    """Ana is up, and the Orc comes last."""
    await seat(table, system, *people, hp=hp)
    await table.gm("foe add", name="Orc", hp=900)
    rolled = {"strikes": "15 3", "boxes side": "15 3", "skill": None}.get(system, "20 15 3")
    await table.gm("fight start", **({"rolled": rolled} if rolled else {}))


async def out_and_back(table, person):
    await person("fight leave")
    assert await is_sound(table)
    seen = await person("fight join")
    assert await is_sound(table)
    return seen


@with_turns
async def test_leaving_and_coming_back_gives_no_second_turn(table, system):
    await brawl(table, system)
    await table.ana("attack", traits="ranged")
    assert (await out_and_back(table, table.ana)).acting == ["Bryn"]
    assert (await table.bryn("next")).acting == ["Orc"]
    seen = await table.gm("next")
    assert (seen.round, seen.acting) == (2, ["Ana"])


@with_turns
async def test_leaving_passes_the_turn_on_and_ends_the_fights_effects(table, system):
    await brawl(table, system)
    await table.gm("effect add", who="Ana", name="slowed", until="fight")
    seen = await table.ana("fight leave")
    assert seen.acting == ["Bryn"] and "Slowed on Ana ends" in seen and await is_sound(table)


async def test_the_table_is_told_when_a_duel_has_lost_a_side(table):
    await seat(table, "strikes")
    await table.gm("fight start", against="Bryn", rolled="15 3")
    assert "/fight end finishes" in await table.bryn("fight leave")
    assert "against the party" in await table.bryn("fight join", against=True)
    assert (await table.ana("next")).acting == ["Bryn"]


async def test_a_combo_that_loses_its_last_answer_goes_back_to_its_opener(table):
    await brawl(table, "strikes", table.ana, table.bryn, table.dov)
    await table.ana("combo", with_="Bryn, Dov")
    await table.bryn.press("Join")
    assert "Ana, this combo could not roll by itself" in await table.dov("fight leave")
    assert (await table.ana.press("Roll")).acted == ["Ana", "Bryn"]


async def test_a_combo_closes_when_its_opener_leaves(table):
    await brawl(table, "strikes")
    await table.ana("combo", with_="Bryn")
    assert (await out_and_back(table, table.ana)).after.game.state.cards == ()


@pytest.mark.parametrize(("leaver", "goes_off"), [("Ana", False), ("Bryn", True)])
async def test_a_held_attack_is_settled_when_either_of_them_leaves(table, leaver, goes_off):
    await seat(table, "boxes individual", table.ana, table.bryn, table.dov)
    await table.gm("fight start", against="Bryn, Dov", rolled="20 15 3")
    await table.gm("position", change="enter", who="Ana, Bryn")
    assert (await table.ana("attack", target="Dov", traits="ranged")).after.game.state.held
    seen = await table.gm("fight leave", who=leaver)
    assert not seen.after.game.state.held and ("Ana attacks Dov" in seen) == goes_off and await is_sound(table)


@pytest.mark.parametrize(("hp", "hits"), [(24, 1), (10, 4), (29, 5)])
async def test_in_skill_combat_coming_back_neither_heals_nor_wounds(table, hp, hits):
    results = []
    await seat(table, "skill", hp=hp)
    await table.gm("hp", who="party", change="-3")
    await table.gm("fight start")
    await table.gm("hp", who="party", change=f"-{hits}")
    for _ in range(2):
        results.append(await out_and_back(table, table.ana))
        await table.gm("next")
    results.append(await table.gm("fight end"))
    assert all(seen.health("Ana") == seen.health("Bryn") for seen in results)


async def test_in_skill_combat_healing_outside_the_fight_counts(table):
    await brawl(table, "skill", hp=24)
    await table.ana("hp", change="-4")
    await table.ana("fight leave")
    await table.ana("hp", change="+24")
    assert (await table.ana("fight join")).health("Ana").lost == 0


@pytest.mark.parametrize("phase", ["declared", "rolled", "paused"])
@pytest.mark.parametrize("who", ["ana", "bryn"])
async def test_in_skill_combat_a_leavers_action_is_dropped(table, phase, who):
    await seat(table, "skill")
    await table.gm("fight start", against="Bryn")
    await table.ana("attack")
    await table.bryn("declare", text="I swing", kind="attack", trigger="if I am attacked, I dodge")
    if phase != "declared":
        await table.gm("round roll", rolled="19 2")
    if phase == "paused":
        assert (await table.gm("round resolve")).after.game.state.pause
    now = (await out_and_back(table, getattr(table, who))).after.game.state
    assert (await table.combatant(who.title())).id not in (*now.declared, *now.pending)
    if phase == "declared":
        await table.gm("round roll")
    assert who.title() not in (await table.gm("round resolve")).acted and await is_sound(table)


async def test_companions_follow_their_owner(table):
    await brawl(table, "strikes")
    await table.ana("char set", name="Wolf", stats="companion")
    assert "Ana and Wolf leave" in await table.gm("fight leave", who="Ana")
    assert "Ana and Wolf join" in await table.gm("fight join", who="Ana")
    assert "Ana, Bryn and Wolf are away" in await table.gm("char away", name="Ana, Bryn")
    assert await table.gm.suggest("char away", "name", "Ana, B") == ["Ana, Bryn"]


@pytest.fixture
async def crypt(table, system):
    """Ana fights the Lich in a thread, and Bryn is in the game's channel."""
    await seat(table, system, hp=30)
    await table.ana("char set", name="Wolf", stats="companion")
    thread = await table.thread("Crypt")
    gm = table.gm.at(thread)
    await gm("scene start")
    await gm("foe add", name="Lich")
    await gm("fight start", with_="Ana")
    for effect in ("marked by Lich", "-2 attack", "dazed"):
        await gm("effect add", who="Ana", name=effect, until="fight")
    return thread


@pytest.mark.parametrize("system", ["strikes", "boxes individual"])
async def test_one_who_fights_elsewhere_attacks_a_typed_name_and_gives_nothing_away(table, crypt):
    seen = await table.ana("attack", target="door", traits="daily")
    assert "Ana attacks door" in seen.public and "effect" not in seen and "dazed" not in seen
    assert (await table.combatant("Ana")).spent


@every_system
async def test_one_who_fights_elsewhere_keeps_her_sheet_and_is_not_touched(table, crypt):
    ana = table.ana
    seen = await ana("char show")
    assert "In a fight in another scene" in seen and "Lich" not in seen and "dazed" not in seen
    await ana.press("More", on=seen)
    (file,) = (await (await ana.press("As a file")).files()).items()
    assert "Ana rolls" in await ana("check", skill="stealth")
    assert "Ana" in await ana("odds")
    await ana("counter", name="gold", change="+5")
    await ana.submit(await ana("char edit"), stats="stealth +4")
    await ana.submit(await ana.press("Add a power"), name="Zap")
    await ana("char set", hp=40)
    assert len(await table.effects("Ana")) == 3
    one = await table.combatant("Ana")
    assert (one.sheet.stats, one.sheet.powers[0].name, one.counters[0].value) == ({"stealth": 4}, "Zap", 5)
    assert await ana.suggest("power remove", "name", as_="Ana") == ["Zap"]
    assert await ana.suggest("effect remove", "name", who="Ana") == []
    assert (await table.bryn("hp", who="Ana", change="+1")).refused(ELSEWHERE)
    assert (await ana("effect remove", who="Ana", name="d")).refused(ELSEWHERE)
    assert (await table.bryn("char set", rename="Ana")).refused("already in this game")
    await ana("char import", file=file)
    seen = await ana.press("Replace them")
    assert "Ana is imported" in seen and "Lich" not in seen and (await table.combatant("Ana")).sheet.hp == 30
    assert await is_sound(table)


@every_system
async def test_a_character_who_is_only_not_here_can_be_named(table, crypt):
    gm = table.gm.at(crypt)
    await gm("hp", who="Bryn", change="-1")
    await gm("effect add", who="Bryn", name="cursed")
    await gm("power set", as_="Bryn", name="Zap")
    assert "Attack on Lich: Bryn" in await gm("odds", as_="Bryn", target="Lich")
    assert "Waiting for Ana and Bryn" in await gm("check", skill="stealth", as_="Ana, Bryn")
    assert await table.lost("Bryn") == [1] and await table.effects("Bryn") == ["cursed"]
    assert "Bryn" in await gm.suggest("hp", "who") and "Ana" not in await table.gm.suggest("hp", "who")
    assert [one.name for one in (await table.stored(crypt)).here.party] == ["Ana"]


@pytest.mark.parametrize("system", ["strikes"])
async def test_each_is_those_present_and_everyone_the_whole_game(table, crypt):
    await table.gm("counter", name="XP", change="+10", who="each")
    await table.gm("counter", name="XP", change="+1", who="everyone")
    kept = {one.name: [counter.value for counter in one.counters] for one in (await table.game()).party}
    assert kept == {"Ana": [1], "Bryn": [11], "Wolf": []}
