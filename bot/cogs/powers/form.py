"""The form for a power. Its menus stand in for the usual traits."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.foes import form as foe_form
from bot.cogs.sheets.panel import redraw
from bot.commands.forms import Edits, OpenForm, SaveForm, Unchanged, dry_play, offer_forms, options, show_form
from bot.commands.menus import with_group
from bot.replies.phrases import glossary
from bot.replies.reply import Button, Field, Form, Reply
from bot.service.context import RequestContext
from rules.actions.powers import ATTACKS, SetPower
from rules.core import names, targeting
from rules.core.action import Choice, Request
from rules.core.game import Combatant, Game
from rules.core.power import DEEDS, SURGES, Deed, Power, plain
from rules.core.view import View
from rules.errors import RuleError
from rules.powers.durations import split_duration
from rules.powers.system import System
from rules.systems import system_of


@dataclass(frozen=True, kw_only=True)
class PowerForm(OpenForm):
    """A new power, or the one at that `place` on its owner's sheet. A foe's is for its whole group."""

    tag = "power.form"
    command = "that form"

    owner: int | None = None
    place: int | None = None
    panel: bool = False  # its owner's sheet opened it

    def consumes(self, game: Game, system: System) -> object:
        """Someone's own button lasts until the next fight starts, so that those of set-up leave the channel."""
        if self.owner is None or self.draft:
            return None
        owner = game.find(self.owner)
        there = owner.sheet.powers[self.place : self.place + 1] if owner and self.place is not None else ()
        return None if self.panel else game.fights, [power.name for power in there]

    async def serve(self, context: RequestContext) -> Reply:
        view, key, place = context.view, self.owner, self.place
        mine = [one for one in view.everyone if context.caller.controls(one)]
        if key is None and not self.draft:
            owners = list({one.group or one.id: one for one in mine}.values())
            if owners[1:]:
                choices = [Choice(_whose(view, one, "Every"), PowerForm(owner=one.id)) for one in owners]
                return offer_forms("Whose power?", choices, self)
            if context.caller.gm and not owners:
                raise RuleError("Nobody is in this game yet. Tap Join or Add foes first.")
            key = owners[0].id if owners else None
        if self.draft:  # what was typed comes back even if the owner has left, or the power has moved
            owner = next((one for one in mine if one.id == key), None)
            power = None if place is None else _named(owner, "".join(dict(self.draft)["name"]))
            place = place if power or self.kept else None
        else:
            owner = _owner(context, key)
            power = None if owner is None or place is None else owner.sheet.powers[place]
        title = f"A power for {_whose(view, owner, 'every')}" if owner else "A power"
        form = Form(title, _fields(view, self, power), SavePower(owner=key, place=place, panel=self.panel))
        return await show_form(form, self, context, edits=place is not None)


ADD_POWER = Button("Add a power", PowerForm())


class _Kind(NamedTuple):
    label: str
    deed: Deed
    reach: str | None = None


class _Trait(NamedTuple):
    label: str
    name: str
    number: int = 0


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
    "encounter": _Trait("Once an encounter", "encounter"),
    "daily": _Trait("Once a day", "daily"),
    "2 uses": _Trait("Twice an encounter", "uses", 2),
    "recharge 5": _Trait("Recharges on a 5 or 6", "recharge", 5),
    "minor": _Trait("A minor action", "minor"),
    "surge": _Trait("Spends a healing surge", "surge"),
    "2 attacks": _Trait("Two attacks", "attacks", 2),
    "vs fortitude": _Trait("Against Fortitude", "vs fortitude"),
    "vs reflex": _Trait("Against Reflex", "vs reflex"),
    "vs will": _Trait("Against Will", "vs will"),
    "half on miss": _Trait("Half on a miss", "half on miss"),
}


@dataclass(frozen=True, kw_only=True)
class SavePower(SaveForm):
    """The power form. With no `owner` it is for a player who has no character yet, and makes them one.

    With a `place` it edits the power whose name it showed. Without, a saved power of the typed name keeps whatever
    is left blank, as with /power set.
    """

    tag = "power.save"

    owner: int | None = None
    place: int | None = None
    panel: bool = False

    @property
    def is_edit(self) -> bool:
        return self.place is not None

    def opener(self) -> PowerForm:
        return PowerForm(owner=self.owner, place=self.place, panel=self.panel)

    def request(self, context: RequestContext) -> Request:
        edits, typed = self.edits(context), context.invocation.typed
        if self.is_edit and not edits:
            return Unchanged()
        owner, name = _owner(context, self.owner), edits.before("name") or typed("name") or ""
        old = _named(owner, name)
        if self.is_edit and old is None:
            raise RuleError(f"{name} has been removed since this form opened. Send it again to add the power anew.")
        if self.is_edit and names.fold(typed("name") or "") != names.fold(name):
            raise RuleError(f"A power keeps its name. Put back {name}, or add another power.")
        actor = with_group(context.view, owner, either_side=True) if owner else None
        if actor and self.is_edit:  # an edit is only a part of the power, so it skips those who lack the rest
            members = targeting.find_all(dry_play(context), actor, hidden_too=True)
            actor = tuple(one.id for one in members if _named(one, name))
        damage, effect = ((typed(key) or "none") if key in edits else None for key in ("damage", "effect"))
        chosen, dropped = _trait_changes(edits, old or Power())
        return SetPower(
            name=name,
            damage=damage,
            effect=effect,
            until="fight" if effect and split_duration(effect)[1] is None else None,
            chosen=chosen,
            dropped=dropped,
            actor=actor,
            agreed=(ATTACKS,) if typed("kind") else (),
        )

    def refused(self, context: RequestContext, error: RuleError) -> RuleError:
        owner, name = context.game.find(self.owner or 0), self.edits(context).before("name")
        if owner and name and _named(owner, name) is None:  # it comes back as a new power
            return replace(self, place=None, shown=()).refused(context, error)
        return super().refused(context, error)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        if self.panel or not context.committed:
            return
        owner = _owner(context, self.owner) or targeting.actor(dry_play(context), None)
        (power,) = names.exact(context.invocation.typed("name") or "", owner.sheet.powers)
        message = reply.public or reply.private
        change = Button("Change it", PowerForm(owner=owner.id, place=owner.sheet.powers.index(power)))
        message.buttons[:0] = Button(ADD_POWER.label, PowerForm(owner=owner.id)), change
        if owner.foe and not context.game.fight:
            message.add([Button("Add more foes", foe_form.FoeForm()), START_FIGHT._replace(tone="main")])

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        if self.panel and self.owner:
            await redraw(context, reply, self.owner)


def _trait_changes(edits: Edits, now: Power) -> tuple[dict[str, int], tuple[str, ...]]:
    """The traits that the two menus put on the power, and the names of those that they take off."""
    chosen = {_TRAITS[key].name: _TRAITS[key].number for key in edits.added("traits")}
    cleared = (_TRAITS[key] for key in edits.removed("traits"))
    dropped = [trait.name for trait in cleared if now.traits.get(trait.name) == trait.number]
    for key in edits.added("kind"):
        kind = _KINDS[key]
        if kind.deed == "attack" and "surge" in chosen:
            raise RuleError("A power that spends a healing surge is a heal. Choose Heal, or leave the surge out.")
        if key == _kind_of(now):
            continue
        chosen |= plain(*(word for word in (kind.deed, kind.reach) if word and word != "attack"))
        dropped += [*DEEDS, *SURGES] if kind.deed == "attack" else ["personal"] if kind.deed == "no damage" else []
        dropped += [now.reach] if now.is_area else []
    return chosen, tuple(name for name in dropped if name in now.traits)


def _owner(context: RequestContext, key: int | None) -> Combatant | None:
    return None if key is None else targeting.actor(dry_play(context), key)


def _named(owner: Combatant | None, name: str) -> Power | None:
    return next(iter(names.exact(name, owner.sheet.powers if owner else ())), None)


def _whose(view: View, one: Combatant, every: str) -> str:
    several = one.group and sum(foe.group == one.group for foe in view.foes) > 1
    return f"{every} {one.group}" if several else one.name


def _fields(view: View, request: PowerForm, saved: Power | None) -> tuple[Field, ...]:
    """A new power's kind starts unchosen, so that a choice there is an answer and never a default."""
    power, drafted = saved or Power(), dict(request.draft).get("traits", ())
    held = [key for key, trait in _TRAITS.items() if power.traits.get(trait.name) == trait.number]
    works = partial(system_of(view.game).offers, view.game, glossary(view).traits)
    offered = [key for key, trait in _TRAITS.items() if works(trait.name) or key in (*held, *drafted)]
    kinds = options(_KINDS, [_kind_of(saved)] if saved else [], lambda kind: _KINDS[kind].label)
    usage = options(offered, held, lambda key: _TRAITS[key].label)
    return (
        Field("name", "Name, which it keeps" if saved else "Name", power.name, "Greataxe", required=True),
        Field("kind", "What it does", example=_KINDS["melee"].label, options=kinds, required=bool(saved)),
        Field("damage", "Damage or healing", str(power.damage or ""), "2d6+3 fire"),
        Field("traits", "How often, and more", example="At will", options=usage, most=len(usage)),
        Field("effect", "Effect that it leaves", str(power.effect or ""), "weakened (save ends)"),
    )


def _kind_of(power: Power) -> str:
    if power.deed == "attack":
        return power.reach
    return "heal area" if power.deed == "heal" and power.is_area else power.deed
