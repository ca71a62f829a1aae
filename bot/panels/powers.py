"""The form for a power. Its menus stand in for the usual traits."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.panels.forms import WHOSE, SaveForm, Unchanged, ask_whose, changed, looking, opened, options
from bot.panels.menus import with_group
from bot.render.panels import FoeForm, PowerForm
from bot.render.phrases import glossary, written_traits
from bot.render.reply import Button, Field, Form, MenuOption, Reply
from bot.render.welcome import ADD_POWER, START_FIGHT
from bot.service.context import RequestContext, open_panel
from rules.actions.powers import ATTACKS, SetPower
from rules.core import names, targeting
from rules.core.action import Request
from rules.core.game import Combatant, Game
from rules.core.power import Deed, Power
from rules.core.system import System
from rules.core.view import View
from rules.errors import RuleError
from rules.powers.durations import split_duration


class _Kind(NamedTuple):
    label: str
    deed: Deed
    reach: str | None = None


_KINDS = {
    "melee": _Kind("Melee attack", "attack", "melee"),
    "ranged": _Kind("Ranged attack", "attack", "ranged"),
    "area": _Kind("Area attack", "attack", "area"),
    "close": _Kind("Close burst or blast", "attack", "close"),
    "heal": _Kind("Heal", "heal"),
    "heal area": _Kind("Heal several", "heal", "close"),
    "temp": _Kind("Temporary health", "temp"),
    "no damage": _Kind("Attack for its effect alone", "no damage"),
    "utility": _Kind("Effect with no roll", "utility"),
}
_TRAITS = {
    "encounter": "Once an encounter",
    "daily": "Once a day",
    "2 uses": "Twice an encounter",
    "recharge 5": "Recharges on a 5 or 6",
    "minor": "A minor action",
    "surge": "Spends a healing surge",
    "2 attacks": "Two attacks",
    "vs fortitude": "Against Fortitude",
    "vs reflex": "Against Reflex",
    "vs will": "Against Will",
    "half on miss": "Half on a miss",
}


@dataclass(frozen=True, kw_only=True)
class SavePower(SaveForm):
    """The power form. With no `owner` it is for a player who has no character yet, and makes them one."""

    tag = "power.save"

    owner: int | None = None
    place: int | None = None

    def opener(self) -> PowerForm:
        return PowerForm(owner=self.owner, place=self.place)

    def consumes(self, game: Game, system: System) -> object:
        return self.opener().power_named(game)

    def spelled(self, context: RequestContext) -> Request:
        invocation, owner = context.invocation, _owner(context, self.owner)
        name, old = invocation.typed("name") or "", _power(owner, self.place)
        keys = changed(context, _form(context.view, owner, self))
        if old and not keys:
            return Unchanged()
        actor = with_group(context.view, owner) if owner else None
        if old and not names.exact(name, [old]):
            raise RuleError(f"A power keeps its name. Put back {old.name}, or add another power.")
        if old is None and owner and (same := names.exact(name, owner.sheet.powers)):
            old, keys = same[0], keys | {"kind"}  # as with /power set, what is left blank stays
        chosen = invocation.inputs.get("traits", ())
        traits = _kind_traits(invocation.typed("kind") or "melee", old) if "kind" in keys else []
        had = dict(zip(written_traits(old.traits), old.traits, strict=True)) if old else {}
        if "traits" in keys:
            traits += [f"no {name}" for trait, name in had.items() if trait in _TRAITS and trait not in chosen]
        traits += [trait for trait in chosen if trait not in had]
        damage, effect = ((invocation.typed(key) or "none") if key in keys else None for key in ("damage", "effect"))
        until = "fight" if old and old.effect and effect and split_duration(effect)[1] is None else None
        words = ", ".join(traits) or None
        return SetPower(
            name=name, damage=damage, traits=words, effect=effect, until=until, actor=actor, agreed=(ATTACKS,)
        )

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        owner = _owner(context, self.owner) or targeting.actor(looking(context), None)
        (power,) = names.exact(context.invocation.typed("name") or "", owner.sheet.powers)
        message = reply.public or reply.private
        message.add([Button(ADD_POWER.label, PowerForm(owner=owner.id))])
        message.add([Button("Change it", PowerForm(owner=owner.id, place=owner.sheet.powers.index(power)))])
        if owner.foe and not context.game.fight:
            message.add([Button("Add more foes", FoeForm()), START_FIGHT._replace(tone="main")])


@open_panel.register
async def _open(request: PowerForm, context: RequestContext) -> Reply:
    chosen = context.invocation.typed(WHOSE)
    key = int(chosen) if chosen else request.owner
    if key is None:
        mine = (one for one in context.view.combatants if context.caller.controls(one))
        owners = list({one.group or one.id: one for one in mine}.values())
        if owners[1:]:
            return ask_whose("Whose power?", [MenuOption(o.group or o.name, str(o.id)) for o in owners], request)
        if context.caller.gm and not owners:
            raise RuleError("Nobody is in this game yet. Tap Join or Add foes first.")
        key = owners[0].id if owners else None
    form = _form(context.view, _owner(context, key), SavePower(owner=key, place=request.place))
    return opened(form, request, context)


def _owner(context: RequestContext, key: int | None) -> Combatant | None:
    return None if key is None else targeting.actor(looking(context), key)


def _power(owner: Combatant | None, place: int | None) -> Power | None:
    return None if owner is None or place is None else owner.sheet.powers[place]


def _form(view: View, owner: Combatant | None, request: SavePower) -> Form:
    power = _power(owner, request.place) or Power()
    traits = [trait for trait in _TRAITS if trait not in glossary(view).traits.idle]
    kinds = options(_KINDS, [_kind_of(power)], lambda kind: _KINDS[kind].label)
    usage = options(traits, written_traits(power.traits), _TRAITS.__getitem__)
    fields = (
        Field("name", "Name", power.name, "Greataxe", required=True),
        Field("kind", "What it does", options=kinds, required=True),
        Field("damage", "Damage or healing", str(power.damage or ""), "2d6+3 fire"),
        Field("traits", "How often, and more", example="At will", options=usage, most=len(usage)),
        Field("effect", "Effect that it leaves", str(power.effect or ""), "dazed (save ends)"),
    )
    return Form(f"A power for {owner.group or owner.name}" if owner else "A power", fields, request)


def _kind_of(power: Power) -> str:
    if power.deed == "attack":
        return power.reach
    return "heal area" if power.deed == "heal" and power.is_area else power.deed


def _kind_traits(key: str, old: Power | None) -> list[str]:
    """The traits that make a power of this kind, and those to take off one that was of another."""
    kind = _KINDS[key]
    traits = [word for word in (kind.deed, kind.reach) if word and word != "attack"]
    if old and kind.deed == "attack" and old.deed in old.traits:
        traits.append(f"no {old.deed}")
    if old and kind.reach is None and old.is_area:
        traits.append(f"no {old.reach}")
    return traits
