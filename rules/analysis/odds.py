"""The odds of an attack, worked out from only what the caller may know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from rules.actions.fight import StartFight
from rules.core import names, targeting
from rules.core.action import Attack, Ref
from rules.core.game import Caller, Combatant, Game, other
from rules.core.health import Health
from rules.core.limits import MAX_POINTS, within
from rules.core.play import Play
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.core.system import Odds
from rules.core.view import View
from rules.engine import apply
from rules.errors import RuleError
from rules.systems import system_of

_ALL_KNOWING = Caller(0, "", gm=True)
_NOBODY = Combatant(targeting.OFF_THE_BOOKS, "", "party")


@dataclass(frozen=True)
class Prospect:
    """An attack's odds, with what is needed to show them."""

    attackers: tuple[tuple[Combatant, Power], ...]
    target: Combatant | None  # as the asker knows them
    ordinary: bool  # the odds are against default defences at the attacker's level
    odds: Odds
    whole: int  # the points in one damage or hit: a box is two
    at_least: int | None  # in points
    to_down: int | None


def odds(game: Game, attack: Attack, *partners: Attack) -> Odds:
    """What an attack would come to under the game's house rules, computed exactly. With partners it is a combo."""
    return weigh(game, _ALL_KNOWING, attack, partners).odds


def weigh(
    game: Game, caller: Caller, attack: Attack, partners: Sequence[Attack] | str = (), at_least: int | None = None
) -> Prospect:
    """The odds as the caller may know them. `partners` may be typed names. An unclear target counts as none."""
    system = system_of(game)
    if partners:
        system.check_combo([], None)
    if at_least is not None:
        within(at_least, 1, MAX_POINTS, "at_least")
    play = Play(_as_known(View(game, caller.gm)), system, attack, caller, None)
    if isinstance(partners, str):
        named = targeting.find_all(play, partners)
        opener = _opener(play, attack.actor, named)
        partners = [Attack(actor=one.id) for one in named if one.id != opener.id]
    else:
        opener = _opener(play, attack.actor, ())
    attackers = [_armed(play, opener, attack)]
    attackers += [_armed(play, _NOBODY if a.actor is None else targeting.find(play, a.actor), a) for a in partners]
    target = _target(play, opener, attack.target)
    if partners:
        system.check_combo([one for one, _ in attackers], target if target and target.id else None)

    against = target or Combatant(targeting.OFF_THE_BOOKS, "", other(opener.side))
    if ordinary := against.id == targeting.OFF_THE_BOOKS or not play.view.knows(against):
        against = replace(against, sheet=Sheet(level=opener.sheet.level))
    found = system.odds(play.game, attackers, against)
    whole = system.points(opener, Fraction(1))
    to_down = _to_down(play.game, against, found.unit)
    found = replace(found, down=None if to_down is None else found.points.at_least(to_down))
    return Prospect(tuple(attackers), target, ordinary, found, whole, at_least and at_least * whole, to_down)


def _as_known(view: View) -> Game:
    """The game with its secrets taken out, so that no system's answer can depend on one."""

    def known(one: Combatant) -> Combatant:
        if view.knows(one):
            return one
        health = one.health if view.counts(one) else Health(0 if one.health.down else None, unit=one.health.unit)
        return replace(one, sheet=Sheet(tags=("hidden",) if one.hidden else ()), health=health, spent={})

    return replace(view.game, combatants={key: known(one) for key, one in view.game.combatants.items()})


def _opener(play: Play, ref: Ref | None, partners: Sequence[Combatant]) -> Combatant:
    if ref is not None:
        return targeting.find(play, ref)
    own = targeting.own(play)
    if partners and play.caller.gm and (own is None or own.side != partners[0].side):
        return partners[0]  # as in /combo, a GM may list them all
    return own or _NOBODY


def _armed(play: Play, attacker: Combatant, attack: Attack) -> tuple[Combatant, Power]:
    if not play.view.knows(attacker):
        raise RuleError(f"{attacker.name}'s attacks are the GM's secret. Leave the name out, and guess with damage.")
    if attacker is _NOBODY and attack.power is not None:
        raise RuleError("Whose power? Name them with as, or give damage instead.")
    return attacker, targeting.wield(play, attacker, attack.power, attack.damage, attack.traits, attack.bonus)


def _target(play: Play, attacker: Combatant, ref: Ref | None) -> Combatant | None:
    if ref is None:
        default = targeting.likely_targets(play, attacker)
        return default[0] if len(default) == 1 else None
    if isinstance(ref, str) and len(names.split(ref)) > 1:
        raise RuleError("/odds weighs one target at a time. Name one.")
    if isinstance(ref, str) and targeting.are_labels(play, ref):
        return targeting.label(ref, other(attacker.side))
    return targeting.find(play, ref)


def _to_down(game: Game, target: Combatant, unit: str) -> int | None:
    health = target.health
    if health.left and health.unit != unit and not game.fight:  # a system may count it otherwise once a fight is on
        health = apply(game, StartFight(), _ALL_KNOWING, Random(0)).game.combatants[target.id].health
    return health.left + health.temporary if health.left and health.unit == unit else None
