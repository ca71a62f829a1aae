import pytest

from rules.systems import SYSTEMS
from tests.table import GM_ONLY, NOT_YOURS, markup_of


async def test_the_reply_shows_how_a_declaration_was_read(fight):
    await fight.ana("char set", stats="str +3, wis +4, dex +1, item +2, stealth +6")
    await fight.ana("power set", name="Prayer", damage="2d8+4", traits="wis, vs will")
    seen = await fight.ana(
        "declare", text="I bellow it", power="pray", stat="STR", traits="advantage", target="goblin 1"
    )
    assert "Attack → Goblin 1 with Prayer: d20 + 3 STR + 2 item + 2 advantage against Will, for 3 hits" in seen.public
    seen = await fight.ana("declare", text="I wait for the wind", kind="move", skill="Stealth", stat="wisdom")
    assert "d20 + 6 Stealth - 1 DEX + 4 WIS against the difficulty table" in seen.public


async def test_a_change_is_flagged_and_clears_only_the_other_sides_ready(fight):
    await fight.ana("attack", target="Goblin 1")
    await fight.bryn("round ready")
    assert "Everyone is Ready" in await fight.gm("attack", as_="Goblin", target="Ana")
    assert "Everyone is Ready" in await fight.ana("attack", target="Goblin 1")
    seen = await fight.ana("attack", traits="advantage")
    assert "Ana changes to: attack on Goblin 1" in seen.public
    assert "Not Ready since the change: Goblin 1 and Goblin 2" in fight.board
    assert "✓ Bryn: 10/10 hits\ndoes nothing" in fight.board
    assert "Everyone is Ready" in await fight.gm.press("Ready", on=await fight.gm.press("Aim"))
    assert (await fight.gm.press("Ready", on=await fight.gm.press("Aim"))).refused("Ready already")


async def test_the_gm_may_roll_regardless(fight):
    await fight.ana("attack", target="Goblin 1")
    await fight.gm("attack", as_="Goblin 1", target="Ana")
    await fight.gm("attack", as_="Goblin 1", target="Bryn")
    seen = await fight.gm("round roll")
    assert "Not Ready: Ana." in seen.public
    assert "doing nothing: Bryn and Goblin 2." in seen.public
    assert (await fight.bryn("attack", target="Goblin 1")).refused("nothing can be added")


async def test_a_round_can_be_declared_by_taps_alone(fight):
    await fight.ana("power set", name="Jab")
    await fight.ana("power set", name="Maul", damage="d12+3")
    await fight.ana.press("Attack")
    await fight.ana.press("Maul")
    assert "with Maul" in (await fight.ana.press("Goblin 2")).public
    await fight.gm.press("Attack")
    await fight.gm.press("Every Goblin")
    assert "Goblin 1 and Goblin 2 declare: attack on Bryn" in (await fight.gm.press("Bryn")).public


async def test_a_newcomer_is_asked_to_join(fight):
    await fight.dov("declare", text="I kick the door in")
    assert "Dov declares: I kick the door in" in (await fight.dov.press("Join the fight")).public
    assert "Dov: 8/8 hits" in fight.board


async def test_with_two_characters_the_undeclared_one_is_meant(fight):
    await fight.ana("char set", name="Ana")
    await fight.ana("char set", name="Wolf")
    await fight.ana.press("Create Wolf")
    assert "Wolf declares" in await fight.ana("declare", text="howls")
    assert "Ana declares" in await fight.ana("declare", text="listens")


async def test_same_again_drops_a_spent_power_and_asks_for_a_new_target(fight):
    await fight.gm("foe add", name="Ogre")
    await fight.ana("power set", name="Smite", damage="3d12+4", traits="daily")
    await fight.ana("power set", name="Jab")
    await fight.ana("attack", target="Ogre", power="Smite")
    await fight.gm("round roll", rolled="15")
    await fight.gm.press("Resolve")
    await fight.gm.press("Next round")
    assert (await fight.bryn.press("Same again")).refused("nothing to repeat")
    assert (await fight.ana.press("Same again")).buttons == ["Goblin 1", "Goblin 2"]
    seen = await fight.ana.press("Goblin 2")
    assert all(news in seen.public for news in ("attack on Goblin 2", "with Jab", "has spent Smite"))
    assert "already spent Smite" in await fight.ana("attack", power="Smite")


async def test_foes_on_paper_are_the_gms_to_judge(table):
    await table.gm("game start", system="skill")
    await table.ana("char set")
    await table.gm("fight start")
    await table.ana("attack", target="the troll")
    await table.gm("round roll", rolled="11")
    assert "Ana attacks the troll: 2 hits, if 17 is enough" in await table.gm("round resolve")


async def test_text_stays_text(fight):
    seen = await fight.ana("declare", text="**@everyone**\n# run", trigger="<@1> _moves_")
    assert "Ana declares: **@everyone** # run" in seen.public
    assert "@everyone" not in markup_of(seen.messages[0])
    assert "<@1>" not in markup_of(seen.messages[0]) + markup_of(fight.board_message)


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("declare", {"text": "a" * 501}, "at most 500 characters"),
        ("declare", {"text": " "}, "Say what you do"),
        ("declare", {"text": "x", "skill": "stelth"}, "Did you mean stealth?"),
        ("declare", {"text": "x", "stat": "luck"}, "not an ability"),
        ("declare", {"text": "x", "vs": "contest"}, "Say which with skill"),
        ("declare", {"text": "x", "kind": "attack", "defence": "reflex"}, "roll vs reflex"),
        ("declare", {"text": "x", "kind": "move", "damage": "d6"}, "Only attacks deal damage"),
        ("declare", {"text": "x", "trigger": ";".join("abcdefghijk")}, "at most 10 triggers"),
        ("declare", {"text": "x", "as_": "Goblin"}, NOT_YOURS),
        ("attack", {"target": "gob"}, "Goblin 1 or Goblin 2"),
        ("attack", {"target": "Goblin 1", "rolled": "12"}, "the GM enters dice in /round roll"),
        ("round roll", {}, GM_ONLY),
        ("round resolve", {}, GM_ONLY),
        ("round trigger", {}, "not rolled yet"),
        ("next", {}, "Only the GM ends a round"),
        ("combo", {}, "belongs to Strikes, and this game plays Skill Combat. Use /declare"),
    ],
)
async def test_a_refusal_names_the_cause_and_changes_nothing(fight, command, options, cause):
    assert (await fight.ana(command, **options)).refused(cause)


async def test_a_fight_comes_first_and_rolls_no_initiative(camp):
    assert (await camp.ana("attack", target="Goblin 1")).refused("/fight start")
    assert (await camp.gm("fight start", party_bonus=2)).refused("no side rolls initiative")


@pytest.mark.parametrize("system", ["strikes", "boxes"])
async def test_in_another_system_each_command_says_what_to_use(table, system):
    await table.gm("game start", system=system)
    for command in ("declare", "round ready", "round roll", "round resolve", "round trigger"):
        seen = await table.gm(command, **({"text": "I duck"} if command == "declare" else {}))
        assert (
            f"/{command} belongs to Skill Combat, and this game plays {SYSTEMS[system].title}. Use /attack"
            in seen.private
        )


async def test_autocomplete(fight):
    await fight.ana("declare", text="I hold the door", trigger="shove; Shield")
    assert await fight.ana.suggest("declare", "text", "hold") == ["I hold the door"]
    assert await fight.bryn.suggest("declare", "text") == []
    assert await fight.ana.suggest("declare", "skill", "ath") == ["athletics"]
    assert await fight.ana.suggest("round trigger", "which") == ["shove", "Shield"]
    assert "Goblin" in await fight.gm.suggest("declare", "as")


async def test_a_sheet_shows_its_hits(camp):
    seen = await camp.ana("char set", level=10, stats="con +3")
    assert "Takes 21 hits: 20 class + 1 (half CON). Base damage 5 (extrapolated" in seen.public


async def test_words_alone_become_an_attack_with_a_tap(table):
    await table.gm("game start", system="skill")
    await table.ana("power set", name="Sly Cut", damage="1d6+4")
    await table.gm("foe add", name="Goblin", count=2)
    await table.gm("fight start")
    declared = await table.ana("declare", text="I stab one", trigger="I duck")
    assert "This deals no damage" in declared
    assert (await table.bryn.press("Make it an attack")).refused(NOT_YOURS)
    await table.ana.press("Make it an attack")
    changed = await table.ana.press("Goblin 2")
    assert all(text in changed.public for text in ("I stab one", "Attack → Goblin 2 with Sly Cut", "Trigger: I duck"))
    assert (await table.ana.press("Make it an attack", on=declared)).refused("changed since")


async def test_a_hidden_foes_declaration_warns_that_it_will_show(table):
    await table.gm("game start", system="skill")
    await table.gm("foe add", name="Spy", stats="hidden")
    await table.gm("fight start")
    seen = await table.gm("declare", text="hides", as_="Spy", skill="stealth")
    assert "comes out of hiding when this resolves" in seen.private
    assert not seen.public


async def test_ending_the_fight_asks_before_dropping_a_rolled_round(table):
    await table.gm("game start", system="skill")
    await table.ana("char set")
    await table.gm("foe add", name="Goblin")
    await table.gm("fight start")
    await table.ana("attack")
    await table.gm("round roll")
    assert "yet to act: Ana" in (await table.gm("fight end")).private
    assert "Fight 1 ends" in await table.gm.press("End it")


async def test_making_words_an_attack_asks_instead_of_taking_the_usual_power_and_target(fight):
    await fight.ana("power set", name="Jab", damage="d6")
    await fight.ana("power set", name="Cleave", damage="d10")
    await fight.ana("attack", target="Goblin 1")
    await fight.gm("round roll", rolled="2")
    await fight.gm("round resolve")
    await fight.gm("next")
    await fight.ana("declare", text="I attack Goblin 2 with Cleave")
    assert (await fight.ana.press("Make it an attack")).buttons == ["Jab", "Cleave"]
    assert (await fight.ana.press("Cleave")).buttons == ["Goblin 1", "Goblin 2"]
    assert "Attack → Goblin 2 with Cleave" in (await fight.ana.press("Goblin 2")).public


@pytest.mark.parametrize("target", ["Goblin 2", "Bryn"])
async def test_making_words_an_attack_keeps_the_target_that_was_given(fight, target):
    await fight.ana("declare", text="I slap them", target=target)
    seen = await fight.ana.press("Make it an attack")
    if target == "Bryn":
        seen = await fight.ana.press("Attack Bryn")
    assert f"Attack → {target}:" in seen.public


async def test_defending_an_ally_says_that_it_guards_only_the_defender(fight):
    seen = await fight.bryn("declare", text="I cover her", kind="defend", target="Ana")
    assert "Defending guards only Bryn, not Ana." in seen.public
    assert "→ Ana" not in seen.public + fight.board
    assert "guards only" not in await fight.bryn("declare", text="I parry", kind="defend", target="Goblin 1")
    await fight.bryn("power set", name="Ward", traits="utility", effect="+2 defences")
    seen = await fight.bryn("declare", text="I cover her", kind="defend", power="Ward", target="Ana")
    assert "→ Ana with Ward" in seen.public


@pytest.mark.parametrize(
    ("stats", "ability", "terms"),
    [
        ("attack +10, str +5, dex +2", "str", "d20 + 10 attack against"),
        ("attack +10, str +5, dex +2", "dex", "d20 + 10 attack - 5 STR + 2 DEX against"),
        ("attack +10", "str", "d20 + 10 attack against"),
        ("attack +10, str +5, item +3", "str", "d20 + 5 STR + 3 item against"),
        ("str +5", "str", "d20 + 5 STR against"),
    ],
)
async def test_naming_an_ability_keeps_the_rest_of_the_attack_bonus(fight, stats, ability, terms):
    await fight.ana("char set", stats=stats)
    seen = await fight.ana("declare", text="I swing", kind="attack", stat=ability, target="Goblin 1")
    assert terms in seen.public
    assert ("Ana's sheet has none" in seen.public) == ("attack" not in stats)


async def test_no_trait_of_a_check_is_dropped_in_silence(fight):
    seen = await fight.ana("declare", text="I sneak", skill="stealth", traits="daily, fire, trained", trigger="duck")
    assert "d20 + 2 trained against the difficulty table, as a daily power" in seen.public
    assert "With the kind move, fire is only a note." in seen.public
    await fight.gm("round roll", rolled="10")
    assert "2[W] and ranged are only a note." in await fight.gm("fix", who="Ana", traits="2[W], ranged")
    assert "With the kind defend, ongoing 5 is only" in await fight.ana(
        "round trigger", kind="defend", traits="ongoing 5"
    )


async def test_between_fights_a_declaration_names_the_options_that_it_does_without(camp):
    seen = await camp.ana("declare", text="I breathe", power="Second Wind", skill="heal", trigger="duck")
    assert "a power goes off without skill or trigger." in seen.private


@pytest.mark.parametrize("attacks", [[], ["Jab"], ["Jab", "Cleave"]])
async def test_making_words_an_attack_offers_only_attacks(fight, attacks):
    await fight.ana("power set", name="Hop", traits="utility")
    await fight.ana("power set", name="Mend", damage="d6", traits="heal")
    for name in attacks:
        await fight.ana("power set", name=name, damage="d6")
    await fight.ana("declare", text="I lunge", target="Goblin 1")
    seen = await fight.ana.press("Make it an attack")
    if attacks[1:]:
        assert seen.buttons == attacks
        seen = await fight.ana.press("Cleave")
    assert f"Attack → Goblin 1{f' with {attacks[-1]}' if attacks else ''}:" in seen.public
