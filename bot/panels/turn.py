"""The turn panel: choose a power and its targets, then go."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from bot.panels.menus import combatant_options, named, page_of
from bot.render.odds import summary
from bot.render.panels import Aim
from bot.render.phrases import damage_and_traits
from bot.render.presenter import presenter
from bot.render.reply import MOST_OPTIONS, Button, Line, Menu, MenuOption, Message, Reply
from bot.service.context import RequestContext, Submit, open_panel
from bot.service.questions import PAGE
from rules.analysis.odds import weigh
from rules.core import targeting
from rules.core.action import Attack, Next, Question, Request, next_action_of
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.power import BASIC, Power
from rules.core.system import System
from rules.core.usage import with_damage
from rules.core.view import View
from rules.engine import apply
from rules.errors import RuleError
from rules.powers.using import user_of
from rules.systems import system_of

_WHO, _POWER, _TARGETS = "who", "power", "targets"
_POWER_NAMED = "="  # before its name, since a basic attack has none and a value cannot be empty


@dataclass(frozen=True, kw_only=True)
class Go(Submit):
    """The turn panel's button: use the chosen power on the chosen targets."""

    tag = "go"
    command = "that panel"

    actor: int
    together: Literal["group", "side"] | None = None

    def consumes(self, game: Game, system: System) -> object:
        return next_action_of(self.actor, game, system)

    def spelled(self, context: RequestContext) -> Request:
        chosen = context.invocation.typed(_POWER) or ""
        target = named(context.view, context.invocation.inputs.get(_TARGETS, ()))
        if self.together == "side":  # foes of other kinds have other powers
            return Attack(actor=self.actor, target=target, together=self.together)
        attack = _using(context.game.combatants.get(self.actor), chosen.removeprefix(_POWER_NAMED))
        return replace(attack, actor=self.actor, target=target, together=self.together)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        reply.panel = "closed"


def _using(user: Combatant | None, power: str) -> Attack:
    """An attack with the power of that name. With no name it is a basic attack, which spends nothing."""
    if power:
        return Attack(power=power)
    return Attack(traits="at-will" if user and user.ready_power.usage != "at-will" else None)


@open_panel.register
async def _aim(request: Aim, context: RequestContext) -> Reply:
    play = Play(context.game, system_of(context.game), Attack(actor=request.actor), context.caller, None)
    candidates = _candidates(play, request.actor)
    user = next((one for one in candidates if str(one.id) == context.invocation.typed(_WHO)), candidates[0])
    panel = await asyncio.to_thread(_panel, context, play, request, user, candidates)
    return Reply(private=panel, panel="" if request.page is None else "redrawn")


def _candidates(play: Play, actor: int | None) -> list[Combatant]:
    """Those for whom the caller may be aiming, the likeliest first."""
    if actor is not None:
        return [user_of(play, system_of(play.game), Attack(actor=actor))]
    caller, due = play.caller, {one.id for one in play.system.acting(play.game)}
    mine = [one for one in play.view.combatants if one.able and caller.controls(one)]
    if not mine:
        raise RuleError("You have no character who can act. /char set makes one.")
    return sorted(
        mine,
        key=lambda one: (not (caller.plays(one) or one.player is None), one.id not in due, one.borrower == caller.id),
    )


def _panel(context: RequestContext, play: Play, request: Aim, user: Combatant, candidates: list[Combatant]) -> Message:
    view, inputs, page = context.view, context.invocation.inputs, request.page or 0
    powers = _powers(play, user)
    helps = (value for value, power in powers.items() if not (power.attacks or view.enemies(user)))
    usual = next(helps, _POWER_NAMED + user.ready_power.name)
    chosen = value if (value := context.invocation.typed(_POWER) or "") in powers else usual
    power = powers[chosen]
    offered = list(presenter(view).buttons(view))
    together = _together(offered, user, power, chosen == usual)
    most = MOST_OPTIONS if power.is_area or together else power.number("attacks") or 1
    options = combatant_options(view, _reachable(view, user, power), groups=power.is_area)
    values = {option.value for option in options}
    targets = [value for value in inputs.get(_TARGETS, ()) if value in values][:most]
    if not (targets or together):
        targets = [str(one.id) for one in _usual_target(play, user, power) if str(one.id) in values]

    redraw = Aim(actor=request.actor, page=page)
    menus = [
        (_WHO, "Who", combatant_options(view, candidates) if candidates[1:] else [], [str(user.id)], 1),
        (_POWER, "Power", [_power_option(user, *item) for item in powers.items()], [chosen], 1),
        (_TARGETS, "Targets", options, targets, most),
    ]
    panel = Message.of([Line(f"{user.name}: choose, then go", "headline")])
    panel.add(Menu(key, label, page_of(some, on, page), redraw, most) for key, label, some, on, most in menus if some)
    panel.add(_chances(context, user, power, targets))
    panel.add([Button("Attack" if power.attacks else "Use", Go(actor=user.id), "main")])
    if together:
        panel.add([Button("All attack", Go(actor=user.id, together=together), "main")])
    if any(len(some) > MOST_OPTIONS for _, _, some, _, _ in menus):
        panel.add([Button("More", Aim(actor=request.actor, page=page + 1))])
    panel.add(button for button in offered if button.request == Next(who=user.id, later=True))
    if request.page is None and request.actor is not None:
        panel.shortcuts = list(_shortcuts(context, request))
    return panel


def _powers(play: Play, user: Combatant) -> dict[str, Power]:
    basic = [] if any(power.usage == "at-will" for power in user.sheet.attacks) else [Power()]
    return {_POWER_NAMED + one.name: with_damage(user, one) for one in (*basic, *targeting.powers_of(play, user))}


def _power_option(user: Combatant, value: str, power: Power) -> MenuOption:
    label = (power.name or BASIC) + (" (spent)" if power.name in user.spent else "")
    return MenuOption(
        label, value, ", ".join([*damage_and_traits(power), *([power.effect.name] if power.effect else [])])
    )


def _together(offered: Sequence[Button], user: Combatant, power: Power, usual: bool) -> Literal["group", "side"] | None:
    """How the user's mob would attack with them, if the board offers that. Only their own kind shares a power."""
    mobs = (one.together for button in offered if isinstance(one := button.request, Attack) and one.together)
    together = next(mobs, None) if user.foe and power.attacks else None
    return together if usual or not together else "group"


def _reachable(view: View, user: Combatant, power: Power) -> list[Combatant]:
    """Enemies for an attack and allies for help. The hidden are left out even for the GM: the result is public."""
    enemies = [one for one in view.enemies(user) if not one.hidden]
    if power.attacks:
        return enemies
    if "personal" in power.traits:
        return []
    allies = [one for one in view.game.on(user.side) if not (one.away or one.hidden)]
    return allies + enemies if power.deed == "utility" else allies


def _usual_target(play: Play, user: Combatant, power: Power) -> list[Combatant]:
    """The target of a power that is not aimed, where that is clear."""
    if power.attacks:
        likely = targeting.likely_targets(play.view, user)
    else:
        likely = [one for one in play.game.on(user.side) if power.deed == "heal" and one.health.lost]
    return [] if likely[1:] else likely


def _chances(context: RequestContext, user: Combatant, power: Power, targets: Sequence[str]) -> Iterator[Line]:
    """What the choice would come to, from what the caller may know."""
    if power.deed == "utility":
        return
    attack = replace(_using(user, power.name), actor=user.id, target=named(context.view, targets))
    try:
        prospect = weigh(context.game, context.caller, attack)
    except RuleError:  # the odds have limits that play does not, and the button gives any real refusal
        return
    whom = f"On {prospect.target.name}: " if prospect.others and prospect.target else ""
    assumed = " (against ordinary defences)" if prospect.ordinary and presenter(context.view).rolls_to_hit else ""
    yield Line(whom + summary(prospect, presenter(context.view)) + assumed, "hint")


def _shortcuts(context: RequestContext, request: Aim) -> Iterator[Button]:
    """Let a terminal script answer Aim with a name, as in `[Aim]` and then `[Imp 2]`."""
    try:
        apply(context.game, Attack(actor=request.actor, choose=True), context.caller, Random(0))
    except Question as question:
        yield from (Button(*choice) for choice in question.choices)
        if question.choices[PAGE:]:
            yield Button("More", request)
    except RuleError:
        return
