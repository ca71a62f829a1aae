"""Whoever was about to act when a fight ended leads the next one."""

import re
from random import Random

import pytest

from bot.cogs import commands
from bot.replies.reply import Line, describe
from bot.store.codec import decode_game, encode_game
from rules import Attack, Caller, Game, RuleError, apply
from rules.actions.characters import SetCharacter, ToggleAway
from rules.actions.fight import EndFight, Order, Rest, StartFight
from rules.actions.foes import AddFoe
from rules.actions.hp import ChangeHealth
from rules.actions.sheets import SheetEdit
from rules.core.action import Next
from rules.core.events import OrderStated
from rules.core.view import View
from rules.systems import system_of
from rules.systems.boxes.turns import has_action

PARTY_FIRST, FOES_FIRST = "15 3", "3 15"


@pytest.fixture(params=["strikes", "boxes"])
async def party(table, request):
    await table.gm("game start", system=request.param)
    if request.param == "boxes":
        await table.gm("game settings", name="initiative", value="side")
    for player in (table.ana, table.bryn, table.elvae):
        await player("char set", hp=30)
    await table.gm("foe add", name="Imp", hp=500, stats="boxes 50")
    return table


async def next_fight(table):
    """The party's order in the next fight, which its first member really leads."""
    await table.gm("fight rest", kind="extended")
    await table.restart()
    await table.gm("fight start", rolled=PARTY_FIRST)
    game = await table.game()
    assert system_of(game).acting(game) == game.party[:1]
    return [one.name for one in game.party]


@pytest.mark.parametrize("foes_turn_ends", [False, True])
async def test_one_whom_the_foes_down_first_does_not_lead(party, foes_turn_ends):
    await party.gm("fight start", rolled=FOES_FIRST)
    await party.gm("hp", who="Ana", change="=0")
    if foes_turn_ends:
        await party.gm("next")
    assert (await party.gm("fight end")).leader == "Bryn"
    assert await next_fight(party) == ["Bryn", "Elvae", "Ana"]


async def test_going_later_carries_over(party):
    await party.elvae("order", names="Elvae")
    await party.gm("fight start", rolled=PARTY_FIRST)
    assert (await party.elvae("next", later=True)).acting == ["Ana"]
    assert (await party.gm("fight end")).leader == "Ana"
    assert await next_fight(party) == ["Ana", "Elvae", "Bryn"]


async def test_one_who_gets_up_does_not_take_the_lead_from_whoever_is_on(party):
    await party.ana("hp", change="=0")
    await party.gm("fight start", rolled=PARTY_FIRST)
    await party.gm("hp", who="Ana", change="+1")
    await party.gm("fight end")
    assert await next_fight(party) == ["Bryn", "Ana", "Elvae"]


async def test_whoever_strikes_the_last_blow_has_acted(party):
    await party.gm("fight start", rolled=PARTY_FIRST)
    await party.ana("attack", traits="ranged")
    assert (await party.gm("fight end")).leader == "Bryn"
    assert await next_fight(party) == ["Bryn", "Elvae", "Ana"]


async def test_an_order_that_stays_promises_no_leader_whom_a_rest_would_change(party):
    await party.gm("game settings", name="carry_order", value="off")
    await party.gm("fight start", rolled=FOES_FIRST)
    await party.gm("hp", who="Ana", change="=0")
    for seen in (await party.gm("fight end"), await party.bryn("order")):
        assert "leads" not in seen
        assert "Ana (down), Bryn, Elvae" in seen
    assert await next_fight(party) == ["Ana", "Bryn", "Elvae"]


GM = Caller(1, "Gwen", gm=True)
NAMES = ("Ana", "Bo", "Cy", "Di")


def played(game, random, *actions):
    for action in actions:
        try:
            game = apply(game, action, GM, random).game
        except RuleError:
            continue
    return game


def any_step(random):
    who = random.choice(NAMES)
    return random.choice(
        [
            *[Next(), Next(), Next(later=True), Next(later=True), Next(who=who)],
            Attack(actor=who, target="Imp", traits="ranged", agreed=("early",)),
            *[ChangeHealth(who=who, change=change) for change in ("=0", "+1")],
            *[ToggleAway(name=who), Order(names=who)],
        ]
    )


def about_to_act(game, random):
    """Found by playing on: the first character to be up with an action to take."""
    for _ in range(20):
        for one in system_of(game).acting(game):
            if not one.foe and has_action(game, one):
                return one.name
        game = apply(game, Next(), GM, random).game
    return None


@pytest.mark.parametrize(
    "fresh", [Game(), Game(system="boxes", settings={"initiative": "side"})], ids=["strikes", "boxes"]
)
def test_whoever_is_announced_was_about_to_act_and_leads(fresh):
    commands()
    for seed in range(150):
        random = Random(seed)
        game = played(fresh, random, *(SetCharacter(name=name, edit=SheetEdit(hp=30)) for name in NAMES))
        game = played(game, random, AddFoe(name="Imp", edit=SheetEdit(hp=9000, stats="boxes 100")), StartFight())
        game = played(game, random, *(any_step(random) for _ in range(random.randrange(14))))

        ended = apply(game, EndFight(), GM, random)
        (stated,) = (event for event, _ in ended.told if isinstance(event, OrderStated))
        (line,) = (piece for piece in describe(stated, View(ended.game, gm=False)) if isinstance(piece, Line))
        announced = re.match(r"(\w+) leads the next fight", line.text)
        assert (announced and announced[1]) == about_to_act(game, random), seed
        if not announced:
            continue

        between = [Rest(kind="short"), Rest(kind="extended"), ChangeHealth(who="party", change="+1")]
        between += [ToggleAway(name=one.id) for one in ended.game.party if one.away]
        game = played(ended.game, random, *random.sample(between, random.randrange(len(between) + 1)))
        game = played(decode_game(encode_game(game)), random, StartFight())
        assert about_to_act(game, random) == announced[1], seed
