import pytest

from tests.table import STALE, labels, text_of


@pytest.fixture
async def trio(table):
    await table.ana("char set", damage="d6")
    await table.bryn("char set", damage="d8")
    await table.dov("char set", damage="d6")
    return table


async def test_the_worked_combo_has_no_word_of_a_miss(trio):
    await trio.gm("game start")
    seen = await trio.gm("combo", with_="Ana, Bryn, Dov", rolled="1 4 10 5 7 3 2 1 2 3 4")
    assert seen.public.startswith("Combo: 34 damage")
    assert all(share in seen for share in ("Ana deals 0", "Bryn deals 12", "Dov deals 22"))
    assert "miss" not in seen.public.lower()


@pytest.mark.parametrize(("rolled", "result"), [("1 1 3", ": Critical Miss"), ("1 1 5", ": miss")])
async def test_all_ones_share_one_further_die(trio, rolled, result):
    await trio.gm("game start")
    assert result in await trio.gm("combo", as_="Ana", with_="Dov", rolled=rolled)


async def test_maximum_damage_rolls_no_damage_dice(trio):
    await trio.gm("game start")
    await trio.gm("game settings", name="combo_damage", value="maximum")
    assert "64 damage" in await trio.gm("combo", with_="Ana, Bryn", rolled="10 4 2")


async def test_a_card_in_a_fresh_channel(table):
    card = await table.ana("combo", target="Ogre", rolled="2 2 3 4")
    assert card.buttons == ["Join", "Leave", "Roll", "Cancel"]
    assert (await table.ana.press("Roll")).refused("two or more")
    assert "✓ Bryn" in await table.bryn.press("Join")
    assert (await table.bryn.press("Join")).refused("nobody else")
    assert (await table.bryn.press("Roll")).refused("opener or the GM")
    await table.restart()
    assert "Combo on Ogre: 7 damage" in await table.ana.press("Roll")


async def test_the_listed_keep_their_order_and_may_choose_a_power(trio):
    await trio.dov("power set", name="Jab", damage="d4")
    await trio.dov("power set", name="Maul", damage="d12")
    assert "Waiting for Dov and Bryn" in await trio.ana("combo", with_="dov, bryn", rolled="2 2 2 1 12 8")
    await trio.bryn.press("Join")
    assert (await trio.dov.press("Join")).buttons == ["Jab", "Maul"]
    shares = [line for line in (await trio.dov.press("Maul")).public.splitlines() if "deals" in line]
    assert shares == ["Ana deals 1", "Dov deals 12", "Bryn deals 8"]


async def test_leaving_and_cancelling(trio):
    await trio.ana("combo")
    await trio.bryn.press("Join")
    assert "Bryn" not in (await trio.bryn.press("Leave")).public
    assert "called off" in await trio.ana.press("Cancel")
    assert not (await trio.game()).state.cards


async def test_a_combo_uses_each_participants_turn(trio):
    await trio.gm("foe add", name="Ogre", hp=99)
    await trio.gm("fight start", rolled="15 3")
    assert (await trio.gm("combo", with_="Ana, Dov")).acting == ["Bryn"]
    assert (await trio.bryn("attack")).acting == ["Ogre"]


async def test_a_combo_is_one_sides(trio):
    await trio.gm("foe add", name="Imp", count=2)
    assert (await trio.ana("combo", with_="Imp 1", target="Imp 2")).refused("other side")
    assert "Imp 2 deals" in await trio.gm("combo", with_="Imp", target="Ana")


@pytest.mark.parametrize(("choice", "hit"), [("Captive", "Captive"), ("Imp anyway", "Imp")])
async def test_a_card_whose_target_has_fallen_asks_before_hitting_another(trio, choice, hit):
    await trio.gm("foe add", name="Imp", hp=5)
    await trio.gm("foe add", name="Captive", hp=30)
    await trio.ana("combo", target="Imp")
    await trio.bryn.press("Join")
    await trio.dov("attack", target="Imp", rolled="2 6")
    asked = await trio.ana.press("Roll")
    assert asked.buttons == ["Captive", "Imp anyway"]
    assert f"Combo on {hit}:" in (await trio.ana.press(choice)).public


async def test_a_card_whose_target_has_left_asks_too(trio):
    await trio.gm("foe add", name="Imp", count=2)
    await trio.ana("combo", target="Imp 1")
    await trio.bryn.press("Join")
    await trio.gm("foe remove", name="Imp 1")
    assert (await trio.ana.press("Roll")).buttons == ["Imp 2"]


def open_cards(table):
    """Who is seated on each message that can be joined."""
    cards = [text_of(message) for message in table.history() if "Join" in labels(message)]
    return [[line.split()[1] for line in card.splitlines() if line.startswith("✓")] for card in cards]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("closing", ["Cancel", "Roll"])
async def test_undo_brings_a_closed_card_back(trio, closing, restart):
    await trio.ana("combo", target="Ogre", rolled="2 2 3 4")
    await trio.bryn.press("Join")
    await trio.ana.press(closing)
    assert open_cards(trio) == []
    if restart:
        await trio.restart()
    await trio.ana("undo")
    assert open_cards(trio) == [["Ana", "Bryn"]]
    assert "Combo on Ogre: 7 damage" in await trio.ana.press("Roll")
    assert open_cards(trio) == []


async def test_undo_takes_a_card_back_step_by_step(trio):
    await trio.dov("combo", target="Imp")
    await trio.ana("combo", target="Ogre")
    await trio.bryn.press("Join")
    await trio.bryn.press("Leave")
    for cards in ([["Dov"], ["Ana", "Bryn"]], [["Dov"], ["Ana"]], [["Dov"]], []):
        await trio.ana("undo")
        assert open_cards(trio) == cards


async def test_an_undone_card_does_not_join_the_next_one(trio):
    troll = await trio.ana("combo", target="Troll")
    await trio.restart()  # the card's place is forgotten, so it keeps its buttons
    await trio.ana("undo")
    await trio.ana("combo", target="Dragon")
    assert (await trio.bryn.press("Join", on=troll)).refused(STALE)
    assert [len(card.seats) for card in (await trio.game()).state.cards] == [1]


async def test_a_card_comes_back_without_those_who_left_the_game(trio):
    await trio.gm("foe add", name="Imp", count=2)
    await trio.gm("combo", as_="Imp 1", target="Ana")
    await trio.gm.press("Join")
    await trio.gm("foe remove", name="Imp 2")
    await trio.gm.press("Cancel")
    await trio.gm("undo")
    assert open_cards(trio) == [["Imp"]]


async def test_the_card_and_the_roll_warn_of_a_stunned_partner(trio):
    await trio.gm("game start")
    await trio.gm("effect add", who="Bryn", name="stunned")
    await trio.ana("combo", target="Ogre")
    assert "Bryn is stunned, but joins anyway." in await trio.bryn.press("Join")
    assert "Bryn is stunned, but acts anyway." in await trio.ana.press("Roll")
    assert "Bryn is stunned, but acts anyway." in await trio.gm("combo", with_="Ana, Bryn")


async def test_undo_names_who_opened_joined_or_left(trio):
    await trio.ana("combo", target="Ogre")
    await trio.bryn.press("Join")
    await trio.bryn.press("Leave")
    for title in ("Bryn leaves the combo", "Bryn joins the combo", "Ana opens a combo"):
        assert f"Undone: {title}" in await trio.ana("undo")


async def test_a_card_rolls_powers_and_sheets_as_they_are_now(table):
    await table.gm("foe add", name="Ogre", hp=900)
    await table.ana("power set", name="Axe", damage="100")
    await table.bryn("char set", damage="1")
    await table.ana("combo", rolled="2 2")
    await table.bryn.press("Join")
    await table.ana("power remove", name="Axe")
    assert (await table.ana.press("Roll")).refused("no longer has that attack")
    await table.ana("power set", name="Axe", damage="10")
    await table.bryn("char set", damage="2")
    await table.ana.press("Roll")
    assert (await table.combatant("Ogre")).health.lost == 12


@pytest.mark.parametrize(("target", "lost"), [("dragon", 0), ("Dragonslayer", 3)])
async def test_a_monsters_name_is_not_a_member_whose_name_starts_so(table, target, lost):
    await table.person("dragonslayer")("attack")
    await table.ana("attack", target=target, rolled="2 3")
    assert (await table.combatant("dragonslayer")).health.lost == lost
