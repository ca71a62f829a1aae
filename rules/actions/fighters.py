"""Who is in a fight: choosing them, joining and leaving."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Choice, Question, Refs
from rules.core.effects import close_fight
from rules.core.game import HOME, SIDES, Combatant, Fight, Fitness
from rules.core.limits import MAX_COUNTED
from rules.core.play import Play
from rules.core.targeting import InAnotherFight
from rules.core.view import View, team
from rules.core.wounds import refit
from rules.errors import RuleError


def _free(play: Play, refs: Refs) -> list[Combatant]:
    """The characters named, who must be in no other fight. `party` means all who are neither in one nor away."""
    fighting = play.game.elsewhere.fighting
    if isinstance(refs, str) and names.fold(refs) in targeting.EVERYONE and not names.exact(refs, play.game.characters):
        refs = targeting.whole("party")
    for name in targeting.split(refs, play.game.characters) if isinstance(refs, str) else ():
        if not targeting.means_anyone(name, play.game.characters) and targeting.means_anyone(name, play.view.foes):
            raise RuleError(f"{names.quoted(name)} is a foe, and this scene's foes always fight. Name only characters.")
    found = targeting.find_all(
        play, refs, play.game.characters, "character", lambda one: not (one.away or one.id in fighting)
    )
    return targeting.at_hand(play, found)


def _followers(some: Sequence[Combatant], among: Sequence[Combatant]) -> list[Combatant]:
    """The companions of these characters' players."""
    owners = {one.player for one in some if one.player and not one.companion}
    return [one for one in among if one.companion and one.player in owners and one not in some]


def _left_alone(going: Sequence[Combatant], party: Sequence[Combatant]) -> list[Combatant]:
    """The companions who go too, since no other character of their player's stays."""
    staying = {one.player for one in party if not (one in going or one.companion or one.away)}
    return [one for one in _followers(going, party) if one.player not in staying]


def muster(play: Play, fighters: str | None, against: str | None) -> None:
    """Leave only those who are to fight here, each on their side."""
    game = play.game
    rivals = _free(play, against) if against else []
    if fighters:
        party = _free(play, fighters)
    else:  # in a game of one scene, whoever is away may come back in the middle of the fight
        rivals += [one for one in _left_alone(rivals, game.party) if not one.away]
        party = [one for one in game.party if not ((one.away and game.elsewhere.others) or one in rivals)]
    for one in rivals:
        if one in party:
            raise RuleError(f"{one.name} is named in both with and against. Choose one side.")
    if rivals and not (any(not one.away or fighters for one in party) or any(one.ally for one in play.view.foes)):
        raise RuleError("That leaves nobody on the party's side. Name them in with.")
    if fighters or rivals or party != game.party:
        play.have_here(party + rivals)
    for one in party if fighters else ():
        play.update(one, away=False)
    for one in rivals:
        play.update(one, away=False, side="foes", turned=True)


def stand_down(play: Play, fight: Fight, characters: Sequence[Combatant]) -> None:
    """Return those who are out of the fight to the party's side. After a friendly one they are as they came in."""
    for one in characters:
        if one.turned:
            play.update(one, side="party", turned=False)
        if fight.friendly is not None:
            _recover(play, one, fight.friendly.get(one.id, Fitness()))
    if fight.friendly is not None and characters:
        who = names.listed(one.name for one in characters)
        play.say(f"It was friendly: all that {who} lost or spent is back.")


def _recover(play: Play, one: Combatant, was: Fitness) -> None:
    counters = tuple(
        replace(each, value=min(each.value + was.paid.get(each.name, 0), each.maximum or MAX_COUNTED))
        for each in one.counters
    )
    play.update(one, health=was.health, converted=was.converted, effects=was.effects, counters=counters)
    refit(play, play.update(one, spent=was.spent, used=was.used, surges_spent=was.surges_spent))
    play.update(one, death_saves=was.death_saves)


@dataclass(frozen=True, kw_only=True)
class JoinFight(Action):
    """Bring characters into this scene, and into its fight if one is on. By default the caller's. Companions follow."""

    tag = "fight.join"
    command = "/fight join"
    fights = True

    who: Refs | None = None
    against: bool = False

    def run(self, play: Play) -> None:
        game, here = play.game, {one.id for one in play.game.party}
        if self.against and not game.fight:
            raise RuleError("No fight is on, so there are no sides yet. /fight start takes against.")
        joining = [targeting.control(play, one) for one in (_free(play, self.who) if self.who else self._own(play))]
        if not (new := [one for one in joining if one.id not in here or one.away]):
            where = "in this fight" if game.fight else "here"
            cure = " To change sides, /fight leave first." if self.against else ""
            who = names.listed(one.name for one in joining)
            raise RuleError(f"{who} {'are' if joining[1:] else 'is'} already {where}.{cure}")
        if game.duel and not self.against and "side" not in self.agreed:
            sides = [team(game, side, whole=True) or side.title() for side in SIDES]
            answers = replace(self, agreed=(*self.agreed, "side")), replace(self, against=True)
            raise Question("On which side?", list(map(Choice, sides, answers)))
        new += _followers(new, self._absent(play))
        against = f", against {team(game, 'party') or 'the party'}" if self.against else ""
        beside = f", on {name}" if not self.against and (name := team(game, "party", whole=True)) else ""
        what = f"the fight{against}{beside}" if game.fight else "the scene"
        play.say(f"{names.listed(one.name for one in new)} {'join' if new[1:] else 'joins'} {what}", tone="headline")
        for one in new:
            one = play.update(one, away=False) if one.id in play.game.combatants else play.admit(one)
            play.update(one, side="foes" if self.against else "party", turned=self.against)
        targeting.played(play, new[0])

    def _absent(self, play: Play) -> list[Combatant]:
        """Those whom the caller could bring."""
        game = play.game
        absent = [one for one in game.characters if one.id not in game.combatants or one.away]
        return [one for one in absent if play.caller.controls(one) and one.id not in game.elsewhere.fighting]

    def _own(self, play: Play) -> list[Combatant]:
        game, caller, free = play.game, play.caller, self._absent(play)
        main = [one for one in free if not one.companion] or free
        if main[1:] or (main and caller.gm):
            raise play.menu("Who joins?", "who", ((one.name, one.id) for one in main), "Tap a name, or give who.")
        if main:
            return main
        if caller.gm:
            raise RuleError("Every character is here, or in another fight. /char set makes a new one.")
        mine = targeting.usual(game, caller) or targeting.claim(play) or targeting.newcomer(play)
        if mine.id in game.elsewhere.fighting:
            raise InAnotherFight(mine)
        return [mine]


@dataclass(frozen=True, kw_only=True)
class LeaveFight(Action):
    """Take characters out of this scene and its fight. For one who fights elsewhere, it is played in that scene."""

    tag = "fight.leave"
    command = "/fight leave"

    who: Refs | None = None

    def run(self, play: Play) -> None:
        game = play.game
        leaving = [targeting.control(play, one) for one in self._meant(play)]
        for one in leaving:
            if one.id in game.elsewhere.fighting:
                if leaving[1:]:
                    raise RuleError(f"{one.name} is in another scene's fight. Take them out of it by themselves.")
                raise InAnotherFight(one)
            if not game.fight and game.elsewhere.scene == HOME:
                raise RuleError(f"{one.name} is in no fight. /char away takes a character out of play.")
            if one.id not in game.combatants:
                raise RuleError(f"{one.name} is not in this {'fight' if game.fight else 'scene'}.")
        leaving += filter(play.caller.controls, _left_alone(leaving, game.party))
        who, where = names.listed(one.name for one in leaving), "fight" if game.fight else "scene"
        play.say(f"{who} {'leave' if leaving[1:] else 'leaves'} the {where}", tone="headline")
        if game.fight:
            close_fight(play, leaving)
            play.system.leave_fight(play, [play.latest(one) for one in leaving])
        gone = tuple(one.id for one in leaving)
        play.have_here(one for one in game.party if one.id not in gone)
        play.change(elsewhere=replace(play.game.elsewhere, left=gone))
        if game.fight:
            stand_down(play, game.fight, leaving)
            if game.duel and not all(View(play.game, gm=False).among(play.game.on(side)) for side in SIDES):
                play.say("One side has nobody left. /fight end finishes the fight.")

    def _meant(self, play: Play) -> list[Combatant]:
        game, caller = play.game, play.caller
        if self.who is not None:
            among = game.party if targeting.group(str(self.who), game.characters) else game.characters
            return targeting.find_all(play, self.who, among, "character")
        here = [one for one in game.party if caller.controls(one) and (game.fight or game.elsewhere.scene != HOME)]
        some = here or [one for one in game.characters if caller.controls(one) and game.is_fighting(one)]
        main = [one for one in some if not one.companion] or some
        if main[1:] or (main and caller.gm):
            raise play.menu("Who leaves?", "who", ((one.name, one.id) for one in main), "Tap a name, or give who.")
        if not main:
            raise RuleError("No character of yours is in a fight.")
        return main
