"""Rolls for the GM, and twin games whose blind rolls fall differently."""

from itertools import count
from random import Random

import pytest

from bot.cogs.log import ShowLog
from bot.cogs.odds.luck import ShowLuck
from bot.cogs.undo import Fix
from bot.service.invocation import Invocation
from bot.service.reveal import OpenRoll, Reveal
from bot.service.service import Service
from bot.service.undo import Undo
from bot.store.store import Store
from rules.actions.characters import SetCharacter
from rules.actions.checks import Check
from rules.actions.game import StartGame
from rules.actions.roll import RollDice
from rules.core.action import Correction
from tests.table import GM_ONLY


async def log_of(person):
    return b"".join((await (await person("log")).files()).values()).decode()


async def test_a_roll_for_the_gm_is_opened_with_a_tap_and_only_they_reveal_it(table):
    assert "there is none here" in await table.ana("roll", expression="d20", show="gm")
    await table.gm("game start")
    assert "not blind" in await table.ana("roll", expression="d20", show="blind", rolled="3")
    assert "both secret" in await table.ana("roll", expression="d20", show="everyone", secret=True)
    seen = await table.ana("roll", expression="d20+700", show="gm", rolled="13")
    assert (seen.public, seen.buttons) == ("A roll for the GM, by Ana", ["Open"])
    assert "Ana rolls 713" in seen.private
    assert seen.result.response.ephemeral  # or Discord would show the table `rolled`
    assert ["713" in await log_of(one) for one in (table.gm, table.ana, table.bryn)] == [True, True, False]
    await table.bryn("roll", expression="d6")
    await table.restart()
    assert (await table.bryn.press("Open")).refused(GM_ONLY)
    assert not (await table.ana.press("Open")).buttons
    assert "Ana rolls 713" in (await table.gm.press("Open")).private
    assert "Ana rolls 713" in (await table.gm.press("Reveal")).public
    assert "713" in await log_of(table.bryn)


async def _twin(path, seed, blind):
    """Everything that the roller is sent, and then what the GM opens."""
    store, ids = Store(f"sqlite:///{path}"), count(1)
    await store.open()
    service = Service(store, Random(seed))

    async def serve(member, request, interaction=None):
        return await service.serve(Invocation(interaction or next(ids), 7, member, f"Member {member}"), request)

    try:
        await serve(1, StartGame())
        await serve(2, SetCharacter(name="Ana"))
        await serve(2, SetCharacter(name="Pip", agreed=("create",)))
        await serve(1, Check(skill="stealth", actor="party", dc=11))
        seen = [await serve(2, blind, 99)]
        revision = (await store.load(7)).revision
        seen.append(await serve(2, blind, 99))
        opening = OpenRoll(revision=revision)
        for request in (opening, Reveal(revision=revision), ShowLog(), ShowLuck(), Undo()):
            seen.append(await serve(2, request))
        seen.append(await serve(2, Fix(correction=Correction(bonus=1))))
        seen.append(await serve(2, Check(skill="stealth", rolled="5")))
        opened = await serve(1, opening)
        seen += [(await serve(1, request)).public for request in (ShowLuck(), Undo(), Undo())]
        return seen, opened.private.lines
    finally:
        await store.close()


@pytest.mark.parametrize(
    "blind", [RollDice(expression="4d2!+d20", show="blind"), Check(skill="stealth", dc=11, show="blind")]
)
async def test_the_roller_cannot_tell_twins_apart_by_a_blind_roll(tmp_path, monkeypatch, blind):
    monkeypatch.setattr("time.time", lambda: 1e9)
    (low, opened_low), (high, opened_high) = [await _twin(tmp_path / f"{seed}.db", seed, blind) for seed in (1, 5)]
    assert "A blind roll for the GM" in low[0].public.lines[0].text
    assert opened_low != opened_high
    assert low == high
