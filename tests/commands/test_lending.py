"""Lending a character."""

from dataclasses import replace

import pytest

from bot.store import codec
from bot.store.aliases import Alias
from rules.errors import RuleError
from rules.validation import check_game
from tests.table import NOT_YOURS


@pytest.fixture
async def lent(table):
    await table.gm("foe add", name="Ogre", hp=500)
    await table.ana("char set", name="Vex", hp=30)
    await table.bryn("char set", name="Tor", hp=30)
    await table.ana("char lend", to=table.bryn)
    assert (await table.combatant("Vex")).borrower == table.bryn.actor.id
    return table


async def test_the_borrower_is_pinged_and_acts_on_its_turn(lent):
    seen = await lent.gm("fight start", rolled="20 1")
    assert f"<@{lent.bryn.actor.id}>" in seen.public
    assert (await lent.bryn("attack", rolled="5")).acted == ["Vex"]
    assert (await lent.bryn("attack", rolled="5")).acted == ["Tor"]
    await lent.gm("check", skill="stealth", as_="party")
    assert "highest" in await lent.bryn.press("Roll")


async def test_the_borrower_cannot_dispose_of_it_and_either_ends_the_loan(lent):
    assert (await lent.bryn("char remove", name="Vex")).refused("cannot remove")
    assert (await lent.bryn("char set", name="Vex", player=lent.bryn)).refused("cannot give")
    assert (await lent.bryn("char lend", name="Vex", to=lent.dov)).refused("cannot lend")
    assert (await lent.dov("char lend", name="Vex")).refused(NOT_YOURS)
    for one in (lent.ana, lent.bryn, lent.gm):
        await lent.gm("char lend", name="Vex", to=lent.bryn)
        await one("char lend")
        assert (await lent.combatant("Vex")).borrower is None
        assert (await lent.bryn("attack", as_="Vex")).refused(NOT_YOURS)


async def test_an_import_checks_the_borrower_and_an_alias_replaces_them(lent):
    game, ogre, vex = await lent.game(), await lent.combatant("Ogre"), await lent.combatant("Vex")
    check_game(game)
    for bad in (replace(ogre, borrower=5), replace(vex, borrower=-1)):
        with pytest.raises(RuleError, match=r"lent|borrower"):
            check_game(replace(game, combatants={**game.combatants, bad.id: bad}))
    alias = Alias(lent.bryn.actor.id, ["Bryn"])
    assert codec.decode_game(alias.rewrite(codec.encode_game(game))).combatants[vex.id].borrower == alias.id


async def test_the_sheet_shows_a_loan(lent):
    assert "Lent to another player" in await lent.ana("char show")
