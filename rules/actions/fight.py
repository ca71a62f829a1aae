"""Starting and ending fights, the party's order, and rests."""

from dataclasses import dataclass, replace

from rules.actions import fighters
from rules.actions.counters import refill
from rules.actions.hp import offer_surges
from rules.core import names, targeting
from rules.core.action import Action, Record, Right
from rules.core.effects import close_fight
from rules.core.events import Event, OrderStated, SurpriseStated
from rules.core.game import HOME, SIDES, Combatant, Fight, Fitness, Game, PastFight
from rules.core.health import HIT_POINTS
from rules.core.limits import modifier
from rules.core.play import Play
from rules.core.usage import rest_powers
from rules.core.view import versus
from rules.errors import RuleError
from rules.powers.system import System

RESTS = ("short", "extended")
_REACHES = {"melee": ("melee", "close"), "ranged": ("ranged", "area")}


@dataclass(frozen=True)
class FightEnded(Event):
    fight: Fight
    unit: str  # of the tallies
    past: PastFight
    numbered: tuple[int, ...] = ()  # the foes who are one of a group, such as Imp 2
    winners: tuple[Combatant, ...] | None = None  # of a duel, which may have none


def _as_past(game: Game, fight: Fight) -> PastFight:
    """How the fight stands at its end. Hidden foes count for nothing, since the players read this."""
    foes = [one for one in game.on("foes") if not one.hidden]
    party = [one for one in game.on("party") if not (one.away or one.hidden)]
    felled = sum(one.health.down for one in foes if one.foe)
    past = PastFight(fight.number, fight.round, "ended", felled, fight.name)
    if game.duel:  # the party was on both sides
        return past
    if party and not any(one.standing for one in party):
        return replace(past, outcome="lost")
    return replace(past, outcome="won") if foes and not any(one.standing for one in foes) else past


def _winners(game: Game) -> tuple[Combatant, ...]:
    """The side that is left standing, if the other has fallen."""
    sides = [[one for one in game.on(side) if not (one.away or one.hidden)] for side in SIDES]
    standing = [side for side in sides if any(one.standing for one in side)]
    return tuple(standing[0]) if all(sides) and len(standing) == 1 else ()


@dataclass(frozen=True, kw_only=True)
class StartFight(Action):
    tag = "fight.start"
    command = "/fight start"
    right = Right.HOST
    fights = True

    party_bonus: int | None = None
    foe_bonus: int | None = None
    name: str | None = None
    fighters: str | None = None
    against: str | None = None
    friendly: bool = False

    def run(self, play: Play) -> None:
        game = play.game
        if game.fight:
            cure = "/fight join brings someone in" if self.fighters or self.against else "/fight end finishes it"
            raise RuleError(f"A fight is already on, in round {game.round}. {cure}.")
        name = "" if self.name is None else names.new_name(self.name, commas=True)
        fighters.muster(play, self.fighters, self.against)
        game = play.game
        fight = Fight(
            game.fights + 1,
            surprised=game.surprised,
            name=name,
            friendly={one.id: Fitness.of(one) for one in game.party} if self.friendly else None,
            gm=play.caller.id if play.caller.gm else None,
        )
        play.change(fight=fight, fights=fight.number, surprised=(), surprise_lifted=False)
        play.say(f"Fight {fight.number} begins{f': {name}' if name else ''}", tone="headline")
        if game.duel:
            play.say(f"{versus(game)}.")
        if self.friendly:
            play.say("It is friendly: all that is lost or spent comes back at the end.")
        busy = [game.elsewhere.characters[key].name for key in game.elsewhere.cast if key in game.elsewhere.fighting]
        if busy and not (self.fighters or self.against):
            play.say(f"In another fight, and so not in this one: {names.listed(busy, most=6)}.", tone="hint")
        if game.elsewhere.scene != HOME and not game.party:
            play.say("No character is here yet. Players: tap Join the fight.")
        if game.party and not any(one.standing for one in game.party):
            play.warn("The whole party is down or away. /hp heals, and /char away brings someone back.")
        if game.surprised or game.surprise_lifted:
            play.tell(SurpriseStated(game.surprised))
        play.system.start_fight(play, modifier(self.party_bonus, "party_bonus"), modifier(self.foe_bonus, "foe_bonus"))

    def consumes(self, game: Game, system: System) -> object:
        return game.fights


@dataclass(frozen=True, kw_only=True)
class StartAnyFight(StartFight):
    """A button that starts whichever fight is next, and so never goes stale."""

    tag = "fight.next"

    def consumes(self, game: Game, system: System) -> object:
        return None


@dataclass(frozen=True, kw_only=True)
class EndFight(Action):
    tag = "fight.end"
    command = "/fight end"
    right = Right.HOST
    fights = True

    def run(self, play: Play) -> None:
        unit = next((one.health.unit for one in play.game.combatants.values()), HIT_POINTS)
        numbered = tuple(one.id for one in play.game.foes if one.name != one.group and not one.hidden)
        winners = _winners(play.game) if play.game.duel else None
        play.tell(FightEnded(play.fight, unit, _as_past(play.game, play.fight), numbered, winners))
        play.system.end_fight(play)
        if hidden := [one for one in play.game.foes if one.hidden and one.standing]:
            unseen = f"Still hidden, and gone with the fight: {names.listed(one.name for one in hidden)}."
            play.say(f"{unseen} /foe add brings a foe back.", *hidden)
        play.dismiss(play.game.foes)
        close_fight(play)
        fight = play.fight
        play.change(fight=None)
        fighters.stand_down(play, fight, play.game.party)

    def consumes(self, game: Game, system: System) -> object:
        return game.fight and game.fight.number


@dataclass(frozen=True, kw_only=True)
class Rest(Action):
    tag = "fight.rest"
    command = "/fight rest"
    right = Right.HOST

    kind: str

    def run(self, play: Play) -> None:
        extended = names.choose(self.kind, RESTS, "a kind of rest") == "extended"
        if play.game.fight:
            raise RuleError("Nobody can rest during a fight. /fight end finishes it.")
        if play.game.elsewhere.characters and not play.game.party:
            raise RuleError("Nobody is here to rest. /fight join brings a character to this scene.")
        for one in (one for one in play.game.party if not one.health.dead):
            rest_powers(play, one, extended)
            if extended:
                full = play.system.full_health(play.game, one)
                play.update(one, health=full, converted=(), surges_spent=0, death_saves=0)
            else:
                health, *converted = (old.losing(old.lost, temporary=0) for old in (one.health, *one.converted))
                play.update(one, health=health, converted=tuple(converted), death_saves=0)
        party, who = [one.name for one in play.game.party], "The party takes"
        if play.game.elsewhere.characters:
            who = f"{names.listed(party, most=6)} {'take' if party[1:] else 'takes'}"
        play.say(f"{who} {'an extended' if extended else 'a short'} rest", tone="headline")
        restored = "Health, surges and all" if play.system.has_surges(play.game) else "Health and all"
        play.say(f"{restored if extended else 'Encounter'} powers are back. Temporary points are gone.")
        if dead := [one.name for one in play.game.party if one.health.dead]:
            play.say(f"Still dead: {names.listed(dead)}.")
        refill(play, extended)
        offer_surges(play, play.game.party)


@dataclass(frozen=True, kw_only=True)
class Order(Action):
    """Move the named to the front of the party's order, or behind `after`. With no names, show it."""

    tag = "order"
    command = "/order"

    names: str | None = None
    after: str | None = None

    def run(self, play: Play) -> None:
        if self.names is None and self.after is not None:
            raise RuleError("Say who moves, with names.")
        if self.names is not None:
            play.refuse_spectator("change the order")
        if play.system.move_in_order(play, self.names, self.after):
            return
        party = play.game.party
        if not party:
            raise RuleError("The party is empty. /char set, or a first /attack, adds a character.")
        if self.names is None:
            play.record = Record.READ
        else:
            front = [one.id for one in _leaders(play, self.names)]
            rest, at = [one.id for one in party if one.id not in front], 0
            if self.after is not None:
                anchor = targeting.find_all(play, self.after, party, "character")[-1]
                if anchor.id in front:
                    raise RuleError(f"{anchor.name} cannot go after themselves. Name another in after.")
                at = rest.index(anchor.id) + 1
            play.change(order=(*rest[:at], *front, *rest[at:]))
            play.system.reorder(play)
        play.tell(OrderStated(tuple(play.game.party)))


def _leaders(play: Play, text: str) -> list[Combatant]:
    party = play.game.party
    if names.fold(text) in _REACHES and not names.exact(text, party):
        found = [one for one in party if one.sheet.default_power.reach in _REACHES[names.fold(text)]]
        if not found:
            raise RuleError(f"Nobody's default power is {names.fold(text)}. Name the characters instead.")
        return found
    if "," not in text and not names.matches(text, party) and all(names.matches(w, party) for w in text.split()):
        text = ",".join(text.split())  # "Ana Bryn Dov"
    return targeting.find_all(play, text, party, "character")
