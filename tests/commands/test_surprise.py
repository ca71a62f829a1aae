import pytest

from tests.table import GM_ONLY


@pytest.fixture
async def camp(table):
    for player, stealth in ((table.ana, 5), (table.bryn, 2), (table.elvae, -1)):
        await player("char set", hp=30, stats=f"stealth {stealth:+}, perception {stealth + 1:+}")
    await table.gm("foe add", name="Guard", hp=20, stats="perception +2, stealth +4")
    await table.gm("foe add", name="Cook", hp=20, stats="stealth +1")
    return table


@pytest.mark.parametrize(("die", "result"), [(11, "Foes are surprised"), (10, "Nobody is surprised")])
async def test_the_worked_ambush(camp, die, result):
    seen = await camp.gm("surprise", ambush="party", aid="Ana", rolled=f"8 {die}")
    assert seen.private.startswith(result)
    assert f"{die + 1} against 12" in seen.private
    assert "Ana aids, d20: 8 + 5 = 13, so +2" in seen.private
    assert not seen.public


async def test_it_works_with_nothing_set_up(table):
    assert (await table.ana("surprise")).chosen["What happens"] == ["Party ambushes"]
    assert "The party's ambush" in (await table.ana.press("Roll")).public
    seen = await table.ana("surprise", ambush="foes", stealth=3, passive=14, rolled="11")
    assert seen.public.startswith("Party is surprised")


async def test_a_failed_helper_adds_nothing(camp):
    assert "10 against 12" in await camp.gm("surprise", ambush="party", aid="Ana", rolled="4 11")


async def test_the_away_and_the_downed_do_not_count(camp):
    await camp.elvae("char away")
    await camp.gm("hp", who="Guard", change="=0")
    seen = await camp.gm("surprise", ambush="party", rolled="8")
    assert "Bryn, Stealth d20: 8 + 2 = 10" in seen
    assert "10 against 10" in seen


@pytest.mark.parametrize(("watch", "needed"), [(3, 16), (15, 18)])
async def test_a_lookout_counts_the_better_of_roll_and_passive(camp, watch, needed):
    seen = await camp.gm("surprise", ambush="foes", lookout="Bryn", rolled=f"16 {watch}")
    assert f"17 against {needed}" in seen
    assert ("Party is surprised" in seen) == (needed == 16)


@pytest.mark.parametrize(("die", "result"), [(5, "Foes are surprised"), (4, "Nobody is surprised")])
async def test_a_lookout_alone_needs_ten_more_than_the_lowest_stealth(camp, die, result):
    assert result in await camp.gm("surprise", lookout="Ana", rolled=str(die))


async def test_dice_go_helpers_sneaker_then_the_lookouts_helpers_and_lookout(camp):
    seen = await camp.gm("surprise", ambush="party", lookout="Guard", aid="Cook, Bryn, Ana", rolled="1 9 12 10 7")
    assert "Bryn aids, d20: 1 + 2 = 3, no help" in seen
    assert "Elvae, Stealth d20: 12 - 1 + 2 aid = 13" in seen
    assert "Guard, Perception d20: 7 + 2 + 2 aid = 11" in seen


async def test_two_good_ambushes_leave_round_one_empty(camp):
    assert "Party is surprised. Foes are surprised" in await camp.gm("surprise", ambush="both", rolled="20 20")
    seen = await camp.gm("fight start", rolled="15 3")
    assert (seen.round, seen.acting) == (2, ["Ana"])


async def test_the_surprised_lose_round_one_of_one_fight(camp):
    await camp.gm("surprise", surprised="foes")
    assert (await camp.gm("fight start", rolled="3 15")).acting == ["Ana"]
    for player in (camp.ana, camp.bryn):
        await player("next")
    seen = await camp.elvae("next")
    assert (seen.round, seen.acting) == (2, ["Guard"])
    await camp.gm("fight end")
    await camp.gm("foe add", name="Guard")
    assert (await camp.gm("fight start", rolled="3 15")).acting == ["Guard"]


async def test_it_reaches_a_fight_only_in_round_one(camp):
    await camp.gm("fight start", rolled="15 3")
    assert (await camp.gm("surprise", surprised="party")).acting == ["Guard"]
    for _ in range(2):
        await camp.gm("next")
    assert "the coming fight" in await camp.gm("surprise", surprised="foes")
    game = await camp.game()
    assert (game.fight.surprised, game.surprised) == (("party",), ("foes",))


async def test_a_reveal_shows_the_total_and_not_the_foes_numbers(camp):
    await camp.gm("surprise", ambush="foes", rolled="18")
    shown = (await camp.gm.press("Reveal")).public
    assert "Foes, Stealth: total 19" in shown
    assert "+ 1" not in shown
    assert (await camp.gm.press("Reveal")).refused("already revealed")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ambush": "party", "aid": "Ana, ana"}, "named twice"),
        ({"ambush": "party", "aid": "Guard"}, "nothing to aid"),
        ({"ambush": "party", "aid": "Elvae"}, "cannot also aid"),
        ({"lookout": "Ana, Bryn"}, "one lookout"),
        ({"ambush": "party", "surprised": "foes"}, "no roll"),
        ({"ambush": "party", "rolled": "3 4"}, "too many"),
    ],
)
async def test_refusals_change_nothing(camp, options, cause):
    assert (await camp.gm("surprise", **options)).refused(cause)


async def test_four_helpers_at_most(table):
    assert "At most 4" in await table.ana("surprise", ambush="party", aid="A, B, C, D, E")


async def test_once_there_is_a_gm_it_is_theirs(camp):
    assert (await camp.ana("surprise", ambush="party")).refused(GM_ONLY)
