"""Skill Combat: /declare and /round."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.options import As, Bonus, Damage, PowerName, Rolled, Target, Traits
from bot.commands.slash import Option, slash
from bot.commands.suggest import Typing, fixed, one
from rules.core import names
from rules.core.game import Combatant
from rules.dnd4e.stats import ABILITIES, DEFENCES, SKILLS
from rules.systems.skill.dc import VERSUS
from rules.systems.skill.declare import Declare
from rules.systems.skill.describing import KINDS
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.state import Declaration, state, triggers_of
from rules.systems.skill.taps import Ready
from rules.systems.skill.trigger import FireTrigger


def _mine(typing: Typing) -> list[Combatant]:
    """The caller's own, or whoever `as` names."""
    context = typing.context
    mine = [one for one in context.view.combatants if context.caller.controls(one)]
    return names.matches(str(named), mine) if (named := typing.options.get("as")) else mine


def _declarations(typing: Typing) -> list[Declaration]:
    now, mine = state(typing.context.game), _mine(typing)
    return [book[one.id] for book in (now.declared, now.previous) for one in mine if one.id in book]


def _said_before(typing: Typing) -> list[str]:
    return [declaration.text for declaration in _declarations(typing) if declaration.text]


def _triggers_before(typing: Typing) -> list[str]:
    return [*("; ".join(d.triggers) for d in _declarations(typing)), "opportunity attack", "none"]


def _triggers_now(typing: Typing) -> list[str]:
    game = typing.context.game
    return [trigger[: suggest.LONGEST] for one in _mine(typing) for trigger in triggers_of(game, one)]


Kind = Annotated[str | None, Option("What sort of action; only an attack deals damage", choices=KINDS)]
Stat = Annotated[str | None, Option("The ability that suits it, in place of the usual one", one(fixed(*ABILITIES)))]
Skill = Annotated[str | None, Option("The skill, to move or to affect someone", one(fixed(*SKILLS)))]
Versus = Annotated[str | None, Option("A defence, a contest of skills, or the table by level", one(fixed(*VERSUS)))]
Defence = Annotated[str | None, Option("To defend: with which of your defences; AC by default", one(fixed(*DEFENCES)))]


@slash("declare")
def declare(
    text: Annotated[str, Option("What you do, in your own words", one(_said_before))],
    kind: Kind = None,
    stat: Stat = None,
    skill: Skill = None,
    target: Target = None,
    power: PowerName = None,
    damage: Damage = None,
    vs: Versus = None,
    defence: Defence = None,
    traits: Traits = None,
    bonus: Bonus = None,
    trigger: Annotated[
        str | None, Option("What you may do in reaction; several are separated by semicolons", one(_triggers_before))
    ] = None,
    as_: As = None,
) -> Declare:
    """Skill Combat: say what you do this round, or change it"""
    return Declare(
        text=text,
        kind=kind,
        stat=stat,
        skill=skill,
        target=target,
        power=power,
        damage=damage,
        vs=vs,
        defence=defence,
        traits=traits,
        bonus=bonus,
        trigger=trigger,
        actor=as_,
    )


@slash("round ready")
def ready() -> Ready:
    """Skill Combat: you are content with what is declared"""
    return Ready()


@slash("round roll")
def roll(rolled: Rolled = None) -> RollRound:
    """GM, Skill Combat: roll every declaration and show the order"""
    return RollRound(rolled=rolled)


@slash("round resolve")
def resolve(
    steps: Annotated[int | None, Option("How many actions; by default all that are left")] = None,
    force: Annotated[bool, Option("Let an action through though its actor or target is down")] = False,
    rolled: Rolled = None,
) -> ResolveRound:
    """GM, Skill Combat: apply the rolled actions, highest total first"""
    return ResolveRound(steps=steps, force=force, rolled=rolled)


@slash("round trigger")
def trigger(
    which: Annotated[str | None, Option("Which trigger, if you declared several", one(_triggers_now))] = None,
    target: Target = None,
    power: PowerName = None,
    kind: Kind = None,
    stat: Stat = None,
    skill: Skill = None,
    vs: Versus = None,
    defence: Defence = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: As = None,
    rolled: Rolled = None,
) -> FireTrigger:
    """Skill Combat: fire a trigger that you declared. By default it is an attack"""
    return FireTrigger(
        which=which,
        target=target,
        power=power,
        kind=kind,
        stat=stat,
        skill=skill,
        vs=vs,
        defence=defence,
        traits=traits,
        bonus=bonus,
        actor=as_,
        rolled=rolled,
    )
