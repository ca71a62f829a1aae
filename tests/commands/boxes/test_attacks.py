import pytest


async def test_a_daily_needs_nothing_saved_or_set_up(boxes):
    seen = await boxes.ana("attack", traits="daily", rolled="9")
    assert seen.public.splitlines() == [
        "Ana attacks: 3 hits",
        "d20: 9 + 6 = 15 vs AC 15 (default)",
        "Hits: 3 (daily)",
        "The daily power is spent until an extended rest.",
        "Entered by hand: 9",
    ]


async def test_the_reply_shows_how_the_hits_were_counted(boxes):
    await boxes.ana("char set", role="striker")
    await boxes.bryn("char set", role="defender", stats="insubstantial, vulnerable fire, reflex 20")
    await boxes.ana("power set", name="Flare", traits="daily, ranged, fire, vs reflex, advantage", bonus=1)
    await boxes.ana("attack", target="Bryn", power="Flare", rolled="20")
    seen = await boxes.ana.press("Attack Bryn")
    assert seen.harm == {"Bryn": 3}
    assert seen.public.splitlines()[:4] == [
        "💥 Ana attacks Bryn: 3 hits, critical",
        "With Flare",
        "d20: 20 + 7 + 2 (advantage) = 29 vs Reflex 20, a natural 20",
        "Hits: 3 (daily) + 1 (striker) + 1 (critical) + 1 (vulnerable fire) = 6, halved for insubstantial: 3",
    ]


async def test_an_area_attack_shows_each_roll_and_its_penalty(fight):
    seen = await fight.ana("attack", target="Imp, Orc", traits="area", rolled="10 11")
    assert seen.harm == {"Orc": 1}
    assert seen.public.splitlines()[:4] == [
        "Ana attacks Imp: miss; Orc: 1 hit",
        "Imp · d20: 10 + 6 - 2 (area) = 14 vs AC",
        "Orc · d20: 11 + 6 - 2 (area) = 15 vs AC",
        "Hits: 1 (split at-will)",
    ]


async def test_too_many_targets_change_nothing(fight):
    assert (await fight.ana("attack", target="Imp, Orc", traits="ranged")).refused("at most 1 target")


async def test_damage_dice_are_shown_against_the_threshold(boxes):
    await boxes.ana("char set", level=3)
    assert "No damage is rolled in Hit boxes" in await boxes.ana("attack", damage="2d6+2", rolled="15")
    await boxes.gm("game settings", name="damage_dice", value="on")
    seen = await boxes.ana("attack", damage="2d6+2", rolled="15 6 5")
    assert "Ana attacks: 2 hits" in seen
    assert "2d6+2: [6, 5] + 2 = 13, over the threshold 6" in seen
    assert "Ana attacks: ½ hit" in await boxes.ana("attack", damage="2d6+2", rolled="15 1 3")


async def test_traits_that_count_for_nothing_are_named(boxes):
    assert "quarry and 2[W] are only a note" in await boxes.ana("attack", traits="quarry, fire, 2[W]")


async def test_spent_powers_warn_until_the_right_rest(boxes):
    async def warns():
        return ["already spent" in await boxes.ana("attack", power=name) for name in ("Slam", "Smite")]

    await boxes.ana("power set", name="Slam", traits="encounter")
    await boxes.ana("power set", name="Smite", traits="daily")
    assert await warns() == [False, False]
    assert "Smite: daily (spent)" in await boxes.ana("power list")
    assert await warns() == [True, True]
    await boxes.gm("fight rest", kind="short")
    assert await warns() == [False, True]
    await boxes.gm("fight rest", kind="extended")
    assert await warns() == [False, False]


async def test_a_second_attack_or_one_out_of_turn_only_warns(melee):
    assert "⚠" not in await melee.ana("attack", target="Orc", rolled="9")
    assert "Ana has already used this turn's action" in await melee.ana("attack", rolled="9")
    assert "Bryn acts out of turn: it is Ana's turn" in await melee.bryn("attack", target="Orc", rolled="9")
    await melee.ana("next")
    assert "⚠" not in await melee.bryn("attack", rolled="9")
    assert await melee.lost("Orc") == [6]


@pytest.mark.parametrize("change", ["-0,5", "-½", "-1/2", "-0.5", "−.5"])
async def test_a_soft_hit_by_hand(boxes, change):
    await boxes.ana("char set")
    assert (await boxes.ana("hp", change=change)).harm == {"Ana": 0.5}


async def test_health_by_hand_is_drawn_in_boxes_in_the_plain_look(boxes):
    await boxes.plain()
    await boxes.ana("char set", hp=40, stats="resist fire, vulnerable cold, surges 2")
    for options, news in [
        ({"change": "-2½"}, "takes 2½ hits: XX/|000"),
        ({"change": "-1", "type": "fire"}, "takes 0 hits (fire): XX/|000"),
        ({"change": "-1", "type": "cold"}, "takes 2 hits (cold): XXX|X/0, bloodied"),
        ({"change": "surge"}, "regains 1 box (surge, 1 left): XXX|/00, bloodied"),
        ({"change": "=4"}, "Ana: XX0|000"),
        ({"change": "temp 1"}, "XX0|000 +1 temp"),
        ({"change": "-1.5"}, "XX/|000"),
        ({"change": "-0.25"}, "Round it"),
        ({"change": "+9"}, "regains 2½ boxes: 000|000"),
    ]:
        assert news in await boxes.ana("hp", **options)


async def test_only_typed_damage_by_hand_is_halved(boxes):
    await boxes.ana("char set", stats="insubstantial")
    assert (await boxes.ana("hp", change="-2")).harm == {"Ana": 2}
    assert (await boxes.ana("hp", change="-2", type="acid")).harm == {"Ana": 1}


async def test_ongoing_damage_lasts_until_saved_against(melee):
    assert "Orc: ongoing 5 fire (save ends)" in await melee.ana(
        "attack", target="Orc", traits="fire, ongoing 5", rolled="9"
    )
    await melee.ana("next")
    assert (await melee.bryn("next")).harm == {"Orc": 0.5}
    await melee.gm("next")
    assert "Save: Orc" in (await melee.gm.press("Aim")).buttons
    await melee.gm("effect save", who="Orc", rolled="10")
    assert await melee.effects("Orc") == []


async def test_a_full_list_of_effects_does_not_cost_the_roll(melee):
    for number in range(25):
        await melee.ana("effect add", who="Orc", name=f"hex {number}")
    seen = await melee.ana("attack", target="Orc", traits="ongoing 5", rolled="9")
    assert seen.harm == {"Orc": 2}
    assert "ongoing 5 was not added" in seen


async def test_fix_recounts_with_the_same_dice(melee):
    await melee.ana("attack", target="Orc", rolled="8")
    seen = await melee.gm("fix", bonus=1, traits="daily")
    assert seen.harm == {"Orc": 4}
    assert "already used" not in seen
    await melee.gm("fix", target="Imp")
    seen = await melee.gm.press("Pass")  # to reach the Imp, she has to break away from the Orc
    assert seen.harm == {"Imp": 4}
    assert "Imp is now in melee" in seen
    assert await melee.lost("Orc") == [0]


async def test_undo_gives_back_boxes_position_effects_and_the_power(fight):
    before, board = await fight.game(), fight.board
    await fight.ana("attack", target="Imp", traits="daily, ongoing 5", rolled="20")
    assert (await fight.ana.press("Close to melee")).harm == {"Imp": 5}
    assert "Undone: Ana attacks Imp: 5 hits, critical" in await fight.gm("undo")
    assert (await fight.game(), fight.board) == (before, board)


async def test_a_combo_is_refused_with_what_to_use(fight):
    assert (await fight.ana("combo")).refused("Use /attack, /position and /next here")


async def test_a_spent_power_only_warns(table):
    await table.gm("game start", system="boxes")
    await table.ana("power set", name="Nova", traits="daily, ranged")
    assert "Nova is spent until" in await table.ana("attack", power="Nova")
    again = await table.ana("attack", power="Nova")
    assert "already spent" in again
    assert "is spent until" not in again


async def test_powers_are_spoken_of_in_whole_phrases_with_a_name_or_without(boxes):
    await boxes.ana("power set", name="Breath", traits="recharge 5")
    seen = await boxes.ana("attack", power="Breath", rolled="15")
    assert "\nWith Breath\n" in seen
    assert "Hits: 2 (encounter)" in seen
    await boxes.ana("attack", traits="daily")
    assert "Ana's daily power was already spent" in await boxes.ana("attack", traits="daily")
    assert "Spent: Breath, a daily power" in await boxes.ana("char show")
