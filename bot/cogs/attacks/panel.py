"""The turn panel: choose a power and its targets, then go."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.cogs.odds.attack import summary
from bot.cogs.sheets.notes import on_the_turn
from bot.cogs.sheets.panel import POWER
from bot.commands.menus import combatant_options, named, page_of, power_value
from bot.commands.panels import Press
from bot.replies.board import heading, hubs, next_buttons
from bot.replies.phrases import damage_and_traits, followers
from bot.replies.presenter import presenter
from bot.replies.reply import MOST_OPTIONS, Button, Line, Menu, MenuOption, Message, Reply, private
from bot.service.button_ids import encode_request
from bot.service.context import RequestContext, ServiceRequest, Submit
from rules.actions.effects import RemoveEffect, Save
from rules.analysis.odds import weigh
from rules.core import targeting, wielding
from rules.core.action import Attack, ChosenPower, Question, Refs, Request, Right, next_action_of
from rules.core.counters import can_pay
from rules.core.game import Combatant, Game
from rules.core.limits import MAX_COMBATANTS
from rules.core.play import Play
from rules.core.power import BASIC, Power
from rules.core.view import View
from rules.errors import RuleError
from rules.powers.aiming import Suits, area_limit, fitting, likely, suits
from rules.powers.system import System
from rules.powers.using import goes_early
from rules.systems import system_of

_WHO, _TARGETS = "who", "targets"  # the menu of powers has the key of a sheet's, whose Use passes its choice on
_SHOWN_IN_A_MENU = 20  # letters of its choice, on a phone
_ALL_ENEMIES = "enemies"
_PRONE = "prone"


@dataclass(frozen=True, kw_only=True)
class Aim(ServiceRequest):
    """The turn panel: a power, its targets, and a button to go."""

    tag = "aim"
    command = "that panel"

    actor: int | None = None
    page: int | None = None  # of long menus; None as the panel first opens

    def consumes(self, game: Game, system: System) -> object:
        return next_action_of(self.actor, game, system)

    async def serve(self, context: RequestContext) -> Reply:
        play = Play(context.game, system_of(context.game), Attack(actor=self.actor), context.caller, None)
        try:
            candidates = _candidates(play, self.actor)
        except Question:
            raise
        except RuleError as refusal:  # the rest of the panel may still be of use
            moves = _other_moves(context) if self.actor is None else ()
            turn = [heading(View(context.game, gm=False))] if context.game.fight else []
            return private(*turn, Line(str(refusal)), *moves, *_hubs(context))
        user = next((one for one in candidates if str(one.id) == context.invocation.typed(_WHO)), candidates[0])
        panel = await asyncio.to_thread(_panel, context, play, self, user, candidates)
        return Reply(private=panel, panel="" if self.page is None else "redrawn")


@dataclass(frozen=True, kw_only=True)
class Go(Submit):
    """The turn panel's button: use the chosen power on the chosen targets."""

    tag = "go"
    command = "that panel"

    actor: int
    together: Literal["group", "side"] | None = None

    def consumes(self, game: Game, system: System) -> object:
        return next_action_of(self.actor, game, system)

    def request(self, context: RequestContext) -> Request:
        chosen = (context.invocation.typed(POWER) or "").removeprefix(power_value(Power()))
        target = _chosen_targets(context.view, self.actor, context.invocation.inputs.get(_TARGETS, ()))
        power = None if self.together == "side" else ChosenPower(chosen)  # foes of other kinds have other powers
        return Attack(actor=self.actor, power=power, target=target, together=self.together)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        reply.panel = "closed"


@dataclass(frozen=True, kw_only=True)
class Redraw(Aim):
    """A choice in one of the panel's menus. `suited` says whom the power was for that the panel showed."""

    tag = "aim.again"

    suited: Suits


@dataclass(frozen=True, kw_only=True)
class MoreMoves(ServiceRequest):
    """The turn panel when there is nothing to aim: only the buttons that a reply has no room for."""

    tag = "aim.more"
    command = "that panel"

    def consumes(self, game: Game, system: System) -> object:
        return game.fight is None

    async def serve(self, context: RequestContext) -> Reply:
        return private(heading(View(context.game, gm=False)), *_other_moves(context), *_hubs(context))


@dataclass(frozen=True, kw_only=True)
class OtherMove(Press):
    """Another request's button, such as End turn, when it is on the turn panel. That then closes."""

    tag = "aim.do"
    command = "that panel"

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        if not reply.form:
            reply.panel = "closed"


@dataclass(frozen=True, kw_only=True)
class StandUp(Submit):
    """Ends being prone, and leaves whatever came with it."""

    tag = "stand"
    command = "Stand up"

    who: int

    def consumes(self, game: Game, system: System) -> object:
        return bool((one := game.combatants.get(self.who)) and one.conditions(_PRONE))

    def request(self, context: RequestContext) -> Request:
        return RemoveEffect(who=self.who, name=_PRONE)


def stand_button(one: Combatant) -> Iterator[Button]:
    if one.standing and one.conditions(_PRONE):
        yield Button("Stand up", StandUp(who=one.id))


def _on_panel(button: Button) -> Button:
    return Button(button.label, OtherMove(pressed=encode_request(button.request)))


def _other_moves(context: RequestContext, aiming: bool = False) -> Iterator[Button]:
    """The tucked buttons that the caller has the right to. Whoever is `aiming` has the panel's own for attacks."""
    runs_it = context.caller.gm or context.caller.no_gm
    for button in next_buttons(View(context.game, gm=False)):
        # Only foes' saves are tucked.
        allowed = runs_it or (button.request.right is Right.ANYONE and not isinstance(button.request, Save))
        if button.tucked and allowed and not (aiming and isinstance(button.request, Attack)):
            yield _on_panel(button)


def _hubs(context: RequestContext) -> list[Button]:
    return hubs(any(context.caller.plays(one) for one in context.game.party), context.caller.gm)


def _chosen_targets(view: View, user: int, values: Sequence[str]) -> Refs | None:
    """An id stands even if it has left the game, so that the rules ask for another."""
    chosen: list[int | tuple[int, ...]] = []
    for value in values:
        if value == _ALL_ENEMIES and (one := view.game.combatants.get(user)):
            chosen.append(tuple(enemy.id for enemy in view.enemies(one)))
        elif value.isdecimal():
            chosen.append(int(value))
        elif isinstance(group := named(view, [value]), tuple):
            chosen += group
    return tuple(chosen) or None


def _candidates(play: Play, actor: int | None) -> list[Combatant]:
    """Those for whom the caller may be aiming, the likeliest first."""
    if actor is not None:
        return [goes_early(play, actor) or targeting.actor(play, actor)]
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
    usual = next(helps, power_value(user.sheet.default_power))
    chosen = value if (value := context.invocation.typed(POWER) or "") in powers else usual
    power = powers[chosen]
    offered = list(presenter(view).buttons(view))
    together = _together(view, offered, user, power)
    room = MAX_COMBATANTS if together else area_limit(play, power) or MAX_COMBATANTS
    most = min(room, MOST_OPTIONS) if power.is_area or together else len(power.sequence) or 1
    options = _target_options(play, user, power, room)
    values = {option.value for option in options}
    # Whoever suited another kind of power is no choice for this one, even if it could be used on them.
    kept = inputs.get(_TARGETS, ()) if not isinstance(request, Redraw) or request.suited == suits(power) else ()
    targets = [value for value in kept if value in values][:most]
    if not (targets or together) and len(obvious := likely(view, user, power)) == 1:
        targets = [value for value in (str(obvious[0].id),) if value in values]

    redraw = Redraw(actor=request.actor, page=page, suited=suits(power))
    choice = powers if any(one.name for one in powers.values()) else {}  # a basic attack alone needs no menu
    menus = [
        (_WHO, "Who", combatant_options(view, candidates) if candidates[1:] else [], [str(user.id)], 1),
        (POWER, "Power", [_power_option(view, user, *item) for item in choice.items()], [chosen], 1),
        (_TARGETS, "Targets", options, targets, most),
    ]
    panel = Message.of([Line(f"{user.name}: choose, then go", "headline")])
    if request.actor not in (None, user.id) and power.action == "standard":
        panel.add([Line(f"{user.name} goes early, and so uses this round's turn now.", "warning")])
    if view.game.fight and not view.enemies(user):
        panel.add([Line("Nobody in sight is left to attack.", "hint")])
    panel.add(Menu(key, label, page_of(some, on, page), redraw, most) for key, label, some, on, most in menus if some)
    panel.add(_chances(context, user, power, targets))
    panel.add([Button("Attack" if power.attacks else "Use", Go(actor=user.id), "main")])
    if together:
        panel.add([Button("All attack", Go(actor=user.id, together=together), "main")])
    panel.add(map(_on_panel, stand_button(user)))
    own = user.player is None or context.caller.plays(user)  # a round's moves, such as Ready, are for the caller's own
    if own if presenter(view).declares_ahead else any(one.id == user.id for one in play.system.acting(play.game)):
        panel.add(_other_moves(context, aiming=True))
    panel.add(on_the_turn(view, user, power))
    if any(len(some) > MOST_OPTIONS for _, _, some, _, _ in menus):
        panel.add([Button("More", replace(redraw, page=page + 1))])
    panel.add(_hubs(context))
    return panel


def _powers(play: Play, user: Combatant) -> dict[str, Power]:
    basic = [] if user.sheet.default_power.name else [Power()]
    return {power_value(one): wielding.as_played(play, user, one) for one in (*basic, *wielding.powers_of(play, user))}


def _power_option(view: View, user: Combatant, value: str, power: Power) -> MenuOption:
    label = power.name or BASIC
    label += " (spent)" if power.name in user.spent else "" if can_pay(view.game, user, power) else " (cannot pay)"
    effect = [power.effect.name] if power.effect else []
    return MenuOption(label, value, ", ".join([*damage_and_traits(power), *effect, *followers(power)]))


def _together(view: View, offered: Sequence[Button], user: Combatant, power: Power) -> Literal["group", "side"] | None:
    """How the user's mob would attack with them, if the board offers that. Only their own kind shares a power."""
    mobs = (one.together for button in offered if isinstance(one := button.request, Attack) and one.together)
    together = next(mobs, None) if user.foe and power.attacks else None
    mixed = any(one.able and one.group != user.group and one.side == user.side for one in view.foes)
    return together if not together or (mixed and power.name == user.sheet.default_power.name) else "group"


def _target_options(play: Play, user: Combatant, power: Power, most: int) -> list[MenuOption]:
    """Those whom the power suits. An area also gets whole groups, if it can take everyone."""
    some = [] if "personal" in power.traits else fitting(play.view, user, power)
    whole = power.is_area and len(some) <= most
    options = combatant_options(play.view, some, groups=whole)
    if whole and len({one.group for one in some if one.side != user.side}) > 1:
        options.insert(0, MenuOption("All enemies", _ALL_ENEMIES))
    return options


def _chances(context: RequestContext, user: Combatant, power: Power, targets: Sequence[str]) -> Iterator[Line]:
    """What the choice would come to, from what the caller may know."""
    if power.deed == "utility":
        return
    attack = Attack(
        actor=user.id, power=ChosenPower(power.name), target=_chosen_targets(context.view, user.id, targets)
    )
    try:
        prospect = weigh(context.game, context.caller, attack)
    except RuleError:  # the odds have limits that play does not, and the button gives any real refusal
        return
    target = prospect.target
    whom = f"On {target.name}: " if target and (prospect.others or len(target.name) > _SHOWN_IN_A_MENU) else ""
    assumed = " (against ordinary defences)" if prospect.ordinary and presenter(context.view).rolls_to_hit else ""
    yield Line(whom + summary(prospect, presenter(context.view)) + assumed, "hint")
