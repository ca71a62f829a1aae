"""Cards, menus and forms as Discord carries them."""

import pytest

from tests.table import menus


@pytest.fixture(params=["cards", "plain"])
async def fight(request, cards):
    await cards.gm("game start", system="strikes")
    await cards.gm("game settings", name="look", value=request.param)
    await cards.ana("char set", name="Ana", hp=30)
    await cards.ana("power set", name="Jab")
    await cards.ana("power set", name="Sweep", damage="1d6", traits="area")
    await cards.gm("foe add", name="Imp", hp=500, count=2)
    await cards.gm("fight start", rolled="20 1")
    cards.look = request.param
    return cards


def panels(person):
    return [message for message in person.history() if menus(message)]


async def test_a_panel_is_redrawn_in_place_and_goes_when_it_has_done_its_job(fight):
    opened = await fight.ana.press("Aim")
    assert opened.messages[0].flags.components_v2 == (fight.look == "cards")
    await fight.ana.choose("Power", "Sweep")
    aimed = await fight.ana.choose("Targets", "Imp 1", "Imp 2")
    assert aimed.chosen == {"Power": ["Sweep"], "Targets": ["Imp 1", "Imp 2"]}
    assert [panel.id for panel in panels(fight.ana)] == [opened.messages[0].id]
    seen = await fight.ana.press("Attack", on=aimed)
    assert all(word in seen.public for word in ("Sweep", "Imp 1", "Imp 2"))
    assert not seen.private and not panels(fight.ana)
    assert "Round" in fight.board
