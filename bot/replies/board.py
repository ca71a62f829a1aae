"""The board: where the fight stands."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from bot.replies.phrases import several
from bot.replies.presenter import presenter
from bot.replies.reply import Accent, Button, Line, Pieces, turn_line
from rules.actions.challenge import (
    FAILURES,
    goal,
    progress,
)
from rules.actions.effects import Save
from rules.actions.fight import EndFight
from rules.actions.fighters import JoinFight
from rules.core.effects import saves_due
from rules.core.game import SIDES, Challenge, Combatant, Effect, Game, Side
from rules.core.names import counted, listed
from rules.core.sides import SideTurns, current
from rules.core.view import View, team

NOW, DONE, WAITING, OUT = "▸", "✓", "·", "✗"
JOIN_SCENE = Button("Join the scene", JoinFight(), "main")
HUBS: dict[Literal["character", "gm"], Button] = {}  # each is added by its cog
_MOST_SAVES = 5
_SMALLEST_MOB = 3
_MOST_APART = 8  # notes on the members of one mob


class Row(NamedTuple):
    """Someone's place on the board."""

    one: Combatant
    mark: str = WAITING
    detail: str = ""
    minor: str = ""  # a detail that a mob's line and the table's card do without


def _ending(view: View, effect: Effect) -> str:
    if effect.until == "round":
        return f"to end of round {effect.last_round}"
    if effect.until == "turn" and presenter(view).declares_ahead:  # with no turns, it lasts through the next round
        return f"to end of round {effect.since + 1}"
    if effect.until in ("turn", "start") and (whose := view.game.combatants.get(effect.whose)) and view.sees(whose):
        later = "next " if effect.until == "start" or effect.turns_left > 1 else ""
        return f"to {'end' if effect.until == 'turn' else 'start'} of {whose.name}'s {later}turn"
    return "save" if effect.until == "save" else ""


def _effect(view: View, effect: Effect) -> str:
    until = _ending(view, effect)
    return f"{effect.name} ({until})" if until else effect.name


def _notes(view: View, one: Combatant) -> str:
    notes = [word for word, applies in (("away", one.away), ("hidden", one.hidden), ("ally", one.ally)) if applies]
    return ", ".join(notes + [_effect(view, effect) for effect in one.effects])


def _marked(line: Line, mark: str, *details: str) -> Line:
    """Put a mark before a line of the board, and details after. A card needs no mark for waiting or being down."""
    small, short = " · ".join(filter(None, details)), line.short or line.text
    return line._replace(
        text=f"{mark} {line.text}{f' · {small}' if small else ''}",
        style="headline" if mark == NOW else "text",
        keep=mark == NOW,
        section="working",
        short=short if mark == WAITING or line.symbol == "down" else f"{mark} {short}",
        small=small,
    )


def entry(view: View, one: Combatant, mark: str = WAITING, detail: str = "", minor: str = "") -> Line:
    """Return a combatant's line on the board: their mark, health and effects."""
    line = presenter(view).health_line(view, one, f"{one.name}: ")
    notes = _notes(view, one)
    line = _marked(line, mark if one.standing else OUT, ", ".join(filter(None, (minor, detail))), notes)
    return line if view.gm else line._replace(small=" · ".join(filter(None, (detail, notes))))


def _tally(members: Sequence[Combatant]) -> str:
    """Count a mob by condition."""
    counts = Counter("down" if one.health.down else one.health.condition for one in members)
    return ", ".join(f"{counts[word]} {word}" for word in ("unhurt", "hurt", "bloodied", "down") if counts[word])


def _mob_entry(view: View, mob: Sequence[Row]) -> Line:
    """`8 Goblins: 5 unhurt, 2 down`, and then whatever sets any of those still standing apart."""
    look, members = presenter(view), [row.one for row in mob]
    same = len({look.health(view, one) for one in members}) == 1
    if same:
        each = " each" if look.bar(view, members[0]) else ""
        line = look.health_line(view, members[0], f"{several(members)}: ", each)
    else:
        line = Line(f"{several(members)}: {_tally(members)}")
    standing = [row for row in mob if row.one.standing]
    details, marks = {row.detail for row in standing}, {row.mark for row in standing} or {OUT}
    shared = details.pop() if len(details) == 1 else ""
    alike: dict[str, list[Combatant]] = {}
    for one, _, detail, _ in standing:
        health = look.health(view, one) if one.health.lost and not same else ""
        if note := ", ".join(filter(None, (health, "" if shared else detail, _notes(view, one)))):
            alike.setdefault(note, []).append(one)
    apart = [
        f"{'all' if len(some) == len(members) else listed(one.name for one in some)}: {note}"
        for note, some in alike.items()
    ]
    if apart[_MOST_APART:]:
        apart[_MOST_APART:] = ["and more, which the GM button shows"]
    mark = NOW if NOW in marks else marks.pop() if len(marks) == 1 else WAITING
    return _marked(line, mark, shared, *apart)


def entries(view: View, rows: Iterable[Row]) -> Iterator[Line]:
    """A line for each, but one for a whole mob. The GM's own view has every foe."""
    mobs: dict[tuple[str, Side] | int, list[Row]] = {}
    for row in rows:
        one = row.one
        mobs.setdefault((one.group, one.side) if one.foe and not view.gm else one.id, []).append(row)
    for mob in mobs.values():
        yield from [_mob_entry(view, mob)] if len(mob) >= _SMALLEST_MOB else (entry(view, *row) for row in mob)


def heading(view: View) -> Line:
    if view.game.fight is None:
        return Line("No fight is on", "headline")
    return Line(f"Round {view.game.round}: {presenter(view).turn(view)}", "headline", keep=True)


def board(view: View) -> Pieces:
    yield heading(view)
    if view.game.fight and view.game.fight.name:
        yield Line(view.game.fight.title, "hint")
    if view.game.fight and view.game.fight.friendly is not None:
        yield Line("A friendly fight", "hint")
    if view.game.challenge:
        yield challenge_line(view.game, view.game.challenge)
    if view.game.fight:
        yield Accent.FOES if presenter(view).foes_turn(view) else Accent.PARTY
        yield from presenter(view).board(view)
    else:
        for side in SIDES:
            members = view.among(view.game.on(side))
            yield from [side_heading(view, side)] if members and view.foes else []
            yield from entries(view, map(Row, members))
        at_once = not (view.combatants or presenter(view).declares_ahead)
        if not view.gm:  # the GM's panel has a button for it
            yield Line("/attack works with nothing set up." if at_once else "/fight start begins one.", "hint")


def next_buttons(view: View) -> Iterator[Button]:
    """What can be done next, for a reply: a character's save, the usual move, and one that opens the rest."""
    if view.game.fight is None:
        return
    for one in saves_due(view.combatants)[:_MOST_SAVES]:
        yield Button(f"Save: {one.name}", Save(who=one.id), "main", tucked="board" if one.foe else "")
    first = [Button("Join the fight", JoinFight(), "main")] if view.game.elsewhere.scene and not view.party else []
    sides = (view.among(view.game.on(side)) for side in SIDES)
    if any(side and not any(one.standing for one in side) for side in sides):
        first.append(Button("End fight", EndFight(), "danger"))
    yield from first
    for button in presenter(view).buttons(view):
        yield button._replace(tucked="board") if first and button.tone == "main" else button


def fight_buttons(view: View) -> Iterator[Button]:
    """The same for the board, which has room for more."""
    return (button._replace(tucked="") if button.tucked == "board" else button for button in next_buttons(view))


def hubs(character: bool, gm: bool) -> list[Button]:
    """The buttons for a player's sheet and for the GM's panel, as wanted."""
    return [HUBS["character"]] * character + [HUBS["gm"]] * gm


def whose_turn(view: View) -> Line:
    return turn_line(f"{heading(view).text}.")


def where_it_stands(view: View) -> Pieces:
    """Whose turn it is, with its buttons, after the fight has jumped to another state."""
    if view.game.fight:
        yield whose_turn(view)
        yield from next_buttons(view)


def side_turn(view: View, turns: SideTurns) -> str:
    """Say whose turn it is under side initiative."""
    up = current(view.game, turns)
    if not up and (name := team(view.game, turns.side)):
        return f"{name} cannot act"
    return f"{up.name}'s turn" if up else "the party's turn" if turns.side == "party" else "the foes' turn"


def turn_mark(one: Combatant, current_id: int | None, acted: tuple[int, ...]) -> str:
    return NOW if one.id == current_id else DONE if one.id in acted else WAITING


def side_heading(view: View, side: Side) -> Line:
    name = team(view.game, side, whole=True) or side.title()
    return Line(name + (" (surprised)" if view.game.is_surprised(side) else ""), "heading")


def side_board(view: View, turns: SideTurns) -> Iterator[Line]:
    """List both sides, starting with the one that won initiative."""
    for side in SIDES if turns.first == "party" else reversed(SIDES):
        if members := view.among(view.game.on(side)):
            yield side_heading(view, side)
            yield from entries(view, (Row(one, turn_mark(one, turns.current, turns.acted)) for one in members))


def successes(count: int) -> str:
    return counted(count, "success", "successes")


def challenge_score(game: Game, challenge: Challenge) -> str:
    so_far = f"{progress(game, challenge)} of {successes(goal(game, challenge))}"
    if challenge.kind == "tally":
        return f"{so_far}, {challenge.failures} of {FAILURES} failures"
    return f"{so_far}, clock {challenge.ticks} of {challenge.clock}"


def challenge_line(game: Game, challenge: Challenge) -> Line:
    return Line(f"{challenge.name}: {challenge_score(game, challenge)}", keep=True)
