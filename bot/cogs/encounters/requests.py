"""Preparing, showing and starting encounters."""

from dataclasses import dataclass, replace

from bot.cogs.encounters.replies import DAMAGED, MOST_DETAILED, encounter_lines, encounter_list
from bot.cogs.surprise import AskSurprise
from bot.replies.reply import Button, Line, Message, Reply, describe, private
from bot.service.button_ids import number_of
from bot.service.context import RequestContext, ServiceRequest
from bot.service.library import prepare, recall
from bot.service.playing import play
from rules.actions.encounters import BringIn
from rules.actions.fight import StartFight
from rules.actions.foes import LOOKS_LIKE_SEVERAL, SaveFoe
from rules.core import names
from rules.core.action import Choice, Question, Ref, Right
from rules.core.events import Note
from rules.core.game import Game
from rules.core.library import Band, Encounter, Foe, Library
from rules.engine import apply
from rules.errors import RuleError
from rules.powers.system import System


def start_button(game: Game, encounter: Encounter) -> Button:
    return Button("Reinforce" if game.fight else "Start", StartEncounter(name=number_of(encounter.name)), "main")


async def encounters_of(context: RequestContext) -> dict[str, Encounter]:
    """The game's encounters, by folded name. A damaged one has no foes."""
    return await context.store.library.get(context.stored.id, Encounter, damaged=Encounter)


async def find_encounter(context: RequestContext, name: Ref, damaged_too: bool = False) -> Encounter:
    """The encounter that a typed name or a button's number means."""
    known = list((await encounters_of(context)).values())
    if isinstance(name, str):
        found = names.pick(name, known, "encounter")
    elif numbered := [one for one in known if number_of(one.name) == name]:
        found = numbered[0]
    else:
        raise RuleError("That encounter has been removed. /encounter show lists the others.")
    if not (found.foes or damaged_too):
        raise RuleError(f"{found.name} is {DAMAGED}.")
    return found


def _band(encounter: Encounter, name: Ref) -> Band:
    """The kind of foe that a typed name or a menu's number means."""
    if isinstance(name, str):
        return names.pick(name, encounter.foes, f"foe of {encounter.name}")
    for band in encounter.foes:
        if number_of(band.name) == name:
            return band
    raise RuleError("That foe has been taken out already.")


async def sheets_of(context: RequestContext, *encounters: Encounter) -> dict[str, Foe]:
    """The remembered foes of these encounters."""
    keys = {names.fold(band.name) for one in encounters for band in one.foes}
    return await context.store.library.get(context.stored.id, Foe, keys)


@dataclass(frozen=True, kw_only=True)
class AddToEncounter(ServiceRequest):
    """Remember a foe, and put them in an encounter. `count` is how many in all, so a repeat changes nothing."""

    tag = "encounter.add"
    command = "/encounter add"
    right = Right.FOUNDER
    writes = True

    name: Ref
    foe: SaveFoe
    count: int | None = None

    async def serve(self, context: RequestContext) -> Reply:
        if isinstance(self.name, int):
            encounter = await find_encounter(context, self.name, damaged_too=True)
        else:
            name = names.new_name(self.name, commas=True)
            encounter = (await encounters_of(context)).get(names.fold(name), Encounter(name))
        old = next(iter(names.exact(self.foe.name or "", encounter.foes)), Band(""))
        saved = (await recall(context, self.foe.recalls())).foes
        known = Library.of(one._replace(sheet=old.arriving(one.sheet)) for one in saved.values() if one)
        try:
            outcome = apply(context.game, self.foe, context.caller, library=known)
        except Question as question:
            answers = ((label, foe) for label, foe in question.choices if isinstance(foe, SaveFoe))
            raise Question(question.text, [Choice(label, replace(self, foe=foe)) for label, foe in answers]) from None
        (foe,) = filter(None, outcome.kept.foes.values())
        band = Band(foe.name, old.count if self.count is None else self.count, "hidden" in foe.sheet.tags)
        if (was := saved.get(foe.key)) and "hidden" not in was.sheet.tags:  # they stay in sight in other encounters
            foe = foe._replace(sheet=foe.sheet.unhidden())
        changed = encounter.with_band(band)
        told = Message.of(encounter_lines(context.view, changed, await sheets_of(context, changed) | {foe.key: foe}))
        if old in encounter.foes:
            told.add([Line(f"It had {old.count} of {foe.name} already. The number given is how many in all.", "hint")])
        if self.count is None and (several := LOOKS_LIKE_SEVERAL.fullmatch(foe.name)):
            cure = f"/encounter remove it, and give foe:{several[2]} count:{several[1]}"
            told.add([Line(f"That is one foe. For several, {cure}.", "hint")])
        for event, _ in outcome.told:
            told.add(describe(event, context.view) if isinstance(event, Note) else ())
        return await prepare(context, Library.of([foe, changed]), told)


@dataclass(frozen=True, kw_only=True)
class ShowEncounter(ServiceRequest):
    tag = "encounter.show"
    command = "/encounter show"
    right = Right.GM

    name: str | None = None

    async def serve(self, context: RequestContext) -> Reply:
        if self.name is None:
            known = list((await encounters_of(context)).values())
            return private(*encounter_list(known, await sheets_of(context, *known[:MOST_DETAILED])))
        encounter = await find_encounter(context, self.name)
        start = start_button(context.game, encounter)
        hint = Line("/forecast with its name says how hard it is.", "hint")
        return private(*encounter_lines(context.view, encounter, await sheets_of(context, encounter)), hint, start)


@dataclass(frozen=True, kw_only=True)
class RemoveEncounter(ServiceRequest):
    """Drop an encounter, or one kind of foe from it. The foes stay remembered."""

    tag = "encounter.remove"
    command = "/encounter remove"
    right = Right.GM
    writes = True

    name: Ref
    foe: Ref | None = None

    async def serve(self, context: RequestContext) -> Reply:
        encounter, left = await find_encounter(context, self.name, damaged_too=True), None
        told = Message.of([Line(f"Removed {encounter.name}. Its foes stay remembered.", "headline")])
        if self.foe is not None:
            gone = _band(encounter, self.foe)
            if others := tuple(band for band in encounter.foes if band is not gone):
                left = replace(encounter, foes=others)
                told = Message.of(encounter_lines(context.view, left, await sheets_of(context, left)))
                told.add([Line(f"{gone.name} is taken out, and stays remembered.", "status")])
        return await prepare(context, Library(encounters={encounter.key: left}), told)


@dataclass(frozen=True, kw_only=True)
class StartNamedFight(ServiceRequest):
    """Start a fight. If it has no foes and is named for an encounter, first ask whether that is meant."""

    tag = "fight.named"
    command = "/fight start"
    right = Right.HOST
    writes = True
    fights = True

    fight: StartFight

    async def serve(self, context: RequestContext) -> Reply:
        if context.caller.gm and not (context.game.fight or context.game.foes or self.fight.against):
            known = (await encounters_of(context)).values()
            if meant := names.matches(self.fight.name or "", [one for one in known if one.foes]):
                choices = [Choice(f"Bring in {one.name}", StartEncounter(name=number_of(one.name))) for one in meant]
                raise Question(
                    "No foes are in play, and here name only names the fight. /encounter start brings an encounter in.",
                    [*choices, Choice("Start with no foes", self.fight)],
                )
        return await play(context, self.fight)


@dataclass(frozen=True, kw_only=True)
class StartEncounter(ServiceRequest):
    """Bring an encounter's foes in, as one step of play, and offer surprise and initiative."""

    tag = "encounter.start"
    command = "/encounter start"
    right = Right.GM
    writes = True

    name: Ref

    async def serve(self, context: RequestContext) -> Reply:
        encounter = await find_encounter(context, self.name)
        reply = await play(context, BringIn(encounter=encounter))
        if not context.game.fight:
            named = Button("Start, and show its name", StartUnderItsName(encounter=number_of(encounter.name)))
            reply.private.add(
                [Button("Start the fight", StartFight(), "main"), named, Button("Roll surprise", AskSurprise())]
            )
        return reply

    def consumes(self, game: Game, system: System) -> object:
        return game.last_id


@dataclass(frozen=True, kw_only=True)
class StartUnderItsName(ServiceRequest):
    """Start the fight, and give it an encounter's name for all to see."""

    tag = "encounter.fight"
    command = "/fight start"
    right = Right.GM
    writes = True

    encounter: int

    async def serve(self, context: RequestContext) -> Reply:
        return await play(context, StartFight(name=(await find_encounter(context, self.encounter)).name))

    def consumes(self, game: Game, system: System) -> object:
        return game.fights
