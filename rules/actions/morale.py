"""Morale: whether the foes hold or break."""

from dataclasses import dataclass, replace

from rules.core.action import Action, Right
from rules.core.events import Audience, Event
from rules.core.game import Combatant, Game, MoraleWatch
from rules.core.limits import MAX_BONUS, MAX_LEVEL, modifier, within
from rules.core.play import Play
from rules.core.sheet import Sheet
from rules.dnd4e.conditions import screwed
from rules.dnd4e.difficulty import difficulty, party_level
from rules.dnd4e.stats import stat
from rules.powers.system import System

TRIGGERS = {
    "leader bloodied": 2,
    "leader screwed": 2,
    "leader down": 4,
    "half the foes bloodied": 2,
    "half the foes screwed": 2,
    "half the foes down": 4,
}
CHARACTER_SHAKEN, CHARACTER_DOWN = -2, -4


@dataclass(frozen=True)
class MoraleChecked(Event):
    level: int
    easy: int
    lines: tuple[tuple[str, int], ...]
    roller: str  # empty when no sheet was read
    will: int
    face: int | None  # None: fearless foes never roll
    defaults: bool
    fearless: tuple[str, ...] = ()
    open_book: bool = False  # no secret Will is behind it

    @property
    def dc(self) -> int:
        return self.easy + sum(change for _, change in self.lines)

    @property
    def total(self) -> int:
        return (self.face or 0) + self.will - 10

    @property
    def holds(self) -> bool:
        return self.face is None or self.total >= self.dc


@dataclass(frozen=True)
class MoraleDue(Event):
    triggers: tuple[str, ...]


def _leads(foe: Combatant) -> bool:
    return "leader" in foe.sheet.tags or foe.sheet.role == "leader"


def _in_sight(game: Game) -> list[Combatant]:
    return [foe for foe in game.opposition if not foe.hidden]


def _rollers(game: Game) -> list[Combatant]:
    return [foe for foe in _in_sight(game) if foe.standing and "fearless" not in foe.sheet.tags]


def _leader_triggers(leader: Combatant) -> list[str]:
    if leader.health.down:
        return ["leader down"]
    found = ["leader bloodied"] if leader.health.bloodied else []
    if screwed(leader):
        found.append("leader screwed")
    return found


def triggers(game: Game) -> list[str]:
    """The morale triggers that apply to the foes in sight now."""
    foes = _in_sight(game)
    leaders = [_leader_triggers(foe) for foe in foes if _leads(foe)]
    found = max(leaders, key=lambda rows: (sum(TRIGGERS[row] for row in rows), "leader down" in rows), default=[])

    def half(count: int) -> bool:
        return bool(foes) and 2 * count >= len(foes)

    if half(sum(foe.health.down for foe in foes)):
        found.append("half the foes down")
    elif half(sum(foe.health.bloodied for foe in foes)):
        found.append("half the foes bloodied")
    if half(sum(screwed(foe) and not foe.health.down for foe in foes)):
        found.append("half the foes screwed")
    return found


def _party_lines(game: Game) -> list[tuple[str, int]]:
    lines = []
    for one in game.party:
        if one.away or one.companion or one.turned:
            continue
        if one.health.down:
            lines.append((f"{one.name} down", CHARACTER_DOWN))
        elif one.health.bloodied or screwed(one):
            lines.append((f"{one.name} {'bloodied' if one.health.bloodied else 'screwed'}", CHARACTER_SHAKEN))
    return lines


@dataclass(frozen=True, kw_only=True)
class Morale(Action):
    """Check whether the foes fight on."""

    tag = "morale"
    command = "/morale"
    right = Right.HOST

    will: int | None = None
    level: int | None = None
    modifier: int | None = None
    public: bool = False

    def run(self, play: Play) -> None:
        game = play.game
        level = party_level(game) if self.level is None else within(self.level, 1, MAX_LEVEL, "level")
        lines = [(trigger, TRIGGERS[trigger]) for trigger in triggers(game)] + _party_lines(game)
        if modifier(self.modifier, "modifier"):
            lines.append(("modifier", self.modifier or 0))
        rollers = _rollers(game)
        roller = max(rollers, key=lambda foe: (_leads(foe), stat(foe.sheet, "will")), default=None)
        fearless = tuple(foe.name for foe in _in_sight(game) if foe.standing and foe not in rollers)
        if self.will is None:
            will = stat(roller.sheet if roller else Sheet(), "will")
        else:
            will = within(self.will, 0, MAX_BONUS, "will")
        name = roller.name if roller and self.will is None else ""
        defaults = roller is None and self.will is None and not fearless
        open_book = defaults or (self.will is not None and not play.caller.gm)
        face = None if fearless and not rollers else play.d20(None, "morale", foes=not open_book)
        easy = difficulty(game, level).easy
        checked = MoraleChecked(level, easy, tuple(lines), name, will, face, defaults, fearless, open_book)
        play.tell(checked, play.gm_roll(self.public))
        if game.fight:
            seen = {*game.fight.morale.seen, *triggers(game)}
            play.change_fight(morale=MoraleWatch(tuple(sorted(seen))))

    def consumes(self, game: Game, system: System) -> object:
        return game.fight and (game.fight.number, game.fight.morale.due)


def watch(play: Play, round_ended: bool) -> None:
    """Note new morale triggers at a round's end, and offer the check at the GM's next action."""
    state = play.fight.morale
    if round_ended and _rollers(play.game):
        now = triggers(play.game)
        if new := tuple(trigger for trigger in now if trigger not in state.seen):
            state = MoraleWatch(state.seen + new, tuple(trigger for trigger in now if trigger in state.due + new))
    if state.due and not state.told and play.caller.gm:
        play.tell(MoraleDue(state.due), Audience.GM)
        state = replace(state, told=True)
    if state is not play.fight.morale:
        play.change_fight(morale=state)
