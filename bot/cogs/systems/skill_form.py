"""Skill Combat: the form behind the Declare button."""

from dataclasses import dataclass, replace

from bot.panels.forms import WHOSE, SaveForm, Unchanged, ask_whose, changed, looking, opened, options
from bot.panels.menus import combatant_options, named, page_of, with_group
from bot.render.panels import DeclareForm, OpenForm
from bot.render.reply import Field, Form, MenuOption, Reply
from bot.service.context import RequestContext, open_panel
from rules.core import targeting
from rules.core.action import Request
from rules.core.game import Combatant, Game
from rules.core.system import System
from rules.dnd4e.stats import ABILITIES, SKILLS, title
from rules.errors import RuleError
from rules.systems.skill.declare import Declare, spoken_for
from rules.systems.skill.rounds import declaring
from rules.systems.skill.state import Declaration, state

_KINDS = {
    "attack": "Attack",
    "affect": "Affect someone",
    "move": "Move",
    "defend": "Defend",
    "other": "Something else",
}
_POWER = "="  # before a power's name, in the same menu as the kinds


@dataclass(frozen=True, kw_only=True)
class SaveDeclaration(SaveForm):
    """The declaration form. With `group`, it is for all of the actor's kind."""

    tag = "declare.save"

    actor: int
    group: bool = False

    def opener(self) -> OpenForm:
        return DeclareForm(actor=self.actor, group=self.group)

    def consumes(self, game: Game, system: System) -> object:
        return system.turn_key(game)

    def spelled(self, context: RequestContext) -> Request:
        invocation, one = context.invocation, targeting.actor(looking(context), self.actor)
        old, keys = _declared(context.game, self), changed(context, _form(context, one, self))
        if old and not keys:
            return Unchanged()
        action, chosen = invocation.typed("action") or "attack", invocation.inputs.get("using", ())
        skills, abilities = ([word for word in chosen if word in words] for words in (SKILLS, ABILITIES))
        if skills[1:] or abilities[1:]:
            raise RuleError("Choose one skill, one ability, or one of each.")
        allies = {str(ally.id) for ally in context.game.on(one.side)}
        if action == "attack" and not old and allies & set(invocation.inputs.get("targets", ())):
            raise RuleError(
                "That would attack an ally. Choose the power or another action; /declare allows the attack."
            )
        declare = Declare(
            text=invocation.typed("text") or "",
            kind=action if action in _KINDS else None,
            power=None if action in _KINDS else action.removeprefix(_POWER),
            target=named(context.view, invocation.inputs.get("targets", ())),
            skill=next(iter(skills), None),
            stat=next(iter(abilities), None),
            trigger=(invocation.typed("trigger") or "none") if "trigger" in keys else None,
            actor=with_group(context.view, one) if self.group else one.id,
        )
        if old is None or "action" in keys:
            return declare
        # The same action keeps what /declare gave it and the form has no room for.
        kept = replace(declare, vs=old.vs, defence=old.defence, damage=old.damage, traits=old.traits, bonus=old.bonus)
        return kept if old.kind == "help" else replace(kept, kind=old.kind)


@open_panel.register
async def _open(request: DeclareForm, context: RequestContext) -> Reply:
    play, view = looking(context), context.view
    declaring(play)
    if request.actor is not None:
        some, group = [targeting.actor(play, request.actor)], request.group
    elif (who := named(view, context.invocation.inputs.get(WHOSE, ()))) is not None:
        some, group = [targeting.control(play, one) for one in targeting.find_all(play, who)], not isinstance(who, int)
    else:
        some, group = [one for one in spoken_for(play) if one.standing] or spoken_for(play), False
        if some[1:]:
            foes = combatant_options(view, [one for one in some if one.foe], groups=True)
            return ask_whose("For whom?", foes + combatant_options(view, [o for o in some if not o.foe]), request)
    if not some:
        raise RuleError("You have no character here yet. /char edit makes one.")
    return opened(_form(context, some[0], SaveDeclaration(actor=some[0].id, group=group)), request, context)


def _declared(game: Game, request: SaveDeclaration) -> Declaration | None:
    """What the form opens with. A group's members may differ, so theirs opens blank."""
    return None if request.group else state(game).declared.get(request.actor)


def _form(context: RequestContext, one: Combatant, request: SaveDeclaration) -> Form:
    view, old = context.view, _declared(context.game, request) or Declaration("attack")
    actions = [MenuOption(label, kind) for kind, label in _KINDS.items()]
    actions += [MenuOption(power.name, _POWER + power.name) for power in targeting.powers_of(looking(context), one)]
    action = _POWER + old.power.name if old.power.name else old.kind
    # The hidden are left out even for the GM, since a declaration is public.
    others = [other for other in (*view.enemies(one), *context.game.on(one.side)) if not (other.hidden or other.away)]
    targets = page_of(combatant_options(view, others, groups=True), [str(ref) for ref in old.targets])
    using = options((*SKILLS, *ABILITIES), (old.skill, old.stat), title)
    fields = (
        Field("text", "What you do", old.text, "I vault the table and swing at the ogre", long=True),
        Field("action", "Action or power", required=True, options=page_of(actions, [action])),
        *([Field("targets", "Targets", options=targets, most=len(targets))] if targets else []),
        Field("using", "Skill and ability", example="The usual ones", options=using, most=2),
        Field("trigger", "Trigger", "; ".join(old.triggers), "If it runs, I trip it"),
    )
    return Form(f"Declare for {one.group if request.group else one.name}", fields, request)
