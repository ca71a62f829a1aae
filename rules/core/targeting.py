"""Working out who is meant: who acts, and at whom."""

import re
from collections.abc import Callable, Iterable, Sequence

from rules.core import names
from rules.core.action import Record, Ref, Refs
from rules.core.game import SIDES, Caller, Combatant, Game, Side, other
from rules.core.play import Play
from rules.core.plurals import plural
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.errors import RuleError

OFF_THE_BOOKS = 0  # the id of a label: a name used in one action, with no combatant stored in the game
ME = ("me", "self", "myself")
EVERYONE = ("all", "everyone", "everybody")
_BEFORE_GROUP = re.compile(r"^(?:all (?:of )?|every )?(?:the )?")


def label(name: str, side: Side) -> Combatant:
    """A stand-in combatant for a name that is not in the game. Nothing about it is stored."""
    return Combatant(OFF_THE_BOOKS, names.new_name(name), side)


def not_in_play(name: str, sheet: Sheet) -> Combatant:
    """A remembered or pasted foe, as a combatant to show or change."""
    return Combatant(OFF_THE_BOOKS, name, "foes", sheet)


def find(play: Play, ref: Refs, among: Sequence[Combatant] | None = None, what: str = "combatant") -> Combatant:
    """The one combatant that a name or id refers to, by default among those whom the caller can see."""
    if among is None:
        return within_reach(play, find(play, ref, _meant(play, ref), what))
    if isinstance(ref, tuple):
        found, *more = find_all(play, ref, among, what)
        if more:
            raise RuleError(f"That is for one {what}. Choose one.")
    elif isinstance(ref, str) and names.fold(ref) in ME and len(names.matches(ref, among)) != 1:
        mine = own(play)
        if not (mine and play.caller.plays(mine) and any(one.id == mine.id for one in among)):
            raise RuleError(f"{names.quoted(ref)} means your own character, and you have none for this. Give a name.")
        found = mine
    elif isinstance(ref, str):
        found = names.pick(ref, among, what)
    elif numbered := [one for one in among if one.id == ref]:
        found = numbered[0]
    else:
        raise RuleError(f"That {what} has left the game.")
    if found.hidden:
        play.hide_options = True
    return found


def _meant(play: Play, ref: Refs) -> list[Combatant]:
    """Those who are here, and the characters elsewhere too if the name fits nobody here as well."""
    here, absent = play.view.combatants, list(play.game.elsewhere.characters.values())
    if absent and isinstance(ref, str) and names.matches(ref, here):
        return here + ([] if names.exact(ref, here) else names.exact(ref, absent))
    return here if isinstance(ref, tuple) else here + absent


def within_reach(play: Play, one: Combatant) -> Combatant:
    """Whoever takes part in an attack has to be here, unless they are in another fight and there is none here."""
    game = play.game
    if one.id not in game.elsewhere.characters or not play.action.fights or play.record is Record.READ:
        return one
    if one.id in game.elsewhere.fighting:
        if game.fight or play.view.foes:
            raise InAnotherFight(one)
        return play.latest(one)
    if game.fight and not play.caller.controls(one):
        raise RuleError(f"{one.name} is not in this fight. Their player or the GM brings them in with /fight join.")
    if game.fight:
        play.confirm(f"join {one.id}", f"{one.name} is not in this fight. Join it?", "Join the fight")
        play.say(f"{one.name} joins the fight.")
    return play.admit(one)


class InAnotherFight(RuleError):
    """The refusal of whatever needs a character to be free. It names no scene, since that one may be private."""

    def __init__(self, character: Combatant) -> None:
        cure = "Do this there, or take them out of it with /fight leave."
        super().__init__(f"{character.name} is in a fight in another scene. {cure}")
        self.character = character


def at_hand(play: Play, some: list[Combatant]) -> list[Combatant]:
    """Return these, or refuse if one is in another scene's fight, before anything of that fight can be told."""
    for one in some:
        if one.id in play.game.elsewhere.fighting:
            raise InAnotherFight(one)
    return some


def group(name: str, among: Sequence[Combatant]) -> list[Combatant] | None:
    """Everyone whom `Imp`, `all Imps`, `party` or `foes` stands for. None if it is no group, or is someone's name.

    The start of just one name counts as that name, unless it is exactly what others' group is called.
    """
    key = names.fold(name)
    if (members := _group(key, among)) is None or len(plain := names.plain_matches(name, among)) != 1:
        return members
    others = any(one.group and names.fold(one.group) == key and one is not plain[0] for one in among)
    return members if others else None


def whole(side: Side) -> str:
    """How a button names a side, since `party` alone may be the start of someone's name."""
    return f"all {side}"


def _group(key: str, among: Sequence[Combatant]) -> list[Combatant] | None:
    if names.exact(key, among):
        return None
    if members := [one for one in among if one.group and key in _plurals(names.fold(one.group))]:
        return members
    if (bare := _BEFORE_GROUP.sub("", key)) in SIDES:
        return [one for one in among if one.side == bare]
    if key.startswith(("all ", "every ")) and (members := [o for o in among if names.fold(o.group) == bare != ""]):
        return members  # even where the first of them is called just that
    return _group(bare, among) if bare != key and bare == _BEFORE_GROUP.sub("", bare) else None


def _plurals(name: str) -> tuple[str | None, ...]:
    """The right one, and the guesses that people type."""
    return name, plural(name), f"{name}s", f"{name}es", f"{name.removesuffix('f')}ves"


def means_anyone(name: str, among: Sequence[Combatant]) -> bool:
    """Whether the name fits any of these, or a group of them."""
    return bool(names.matches(name, among) or group(name, among))


def split(text: str, among: Sequence[Combatant]) -> list[str]:
    """The names in a list. `and` separates them as a comma does, unless it is part of a name."""
    found: list[str] = []
    for name in names.split(text):
        parts = [part for part in re.split(r"(?i)(?:^| )(?:and|&) ", name) if part]
        joined = parts != [name] and not means_anyone(name, among) and any(means_anyone(p, among) for p in parts)
        found += parts if joined else [name]
    return found


def parts(refs: Refs, among: Sequence[Combatant]) -> list[tuple[Ref, list[Combatant] | None]]:
    """Each entry of a list, typed or chosen: what it is called, and its members if it is a group."""
    if isinstance(refs, str):
        return [(name, group(name, among)) for name in split(refs, among) or [refs]]
    found: list[tuple[Ref, list[Combatant] | None]] = []
    for part in refs if isinstance(refs, tuple) else (refs,):
        if isinstance(part, int):
            found.append((part, None))
        elif members := [one for one in among if one.id in part]:
            found.append((members[0].group or members[0].side, members))
        else:
            raise RuleError("That group has left the game.")
    if not found:
        raise RuleError("Nobody was chosen. Choose someone.")
    return found


def find_all(
    play: Play,
    refs: Refs,
    among: Sequence[Combatant] | None = None,
    what: str = "combatant",
    only: Callable[[Combatant], bool] = lambda _: True,
    hidden_too: bool = False,
) -> list[Combatant]:
    """Those in a list of names and groups. Of a group's members, it takes `only` some.

    A group means those whom the table can see, unless all are hidden or the command is private and says `hidden_too`.
    """
    given, among = among, play.view.combatants if among is None else among
    found: dict[int, Combatant] = {}
    named: set[int] = set()
    for ref, members in parts(refs, among):
        name = str(ref)
        if members is None:
            if names.fold(name) in (*EVERYONE, "allies", "enemies") and not names.matches(name, among):
                raise RuleError(
                    f"For {names.quoted(name)}, write party, foes or a group's name, or several with commas."
                )
            one = find(play, ref, given, what)
            if one.id in named:
                raise RuleError(f"{one.name} is named twice. Name each once.")
            named.add(one.id)
            found.setdefault(one.id, one)
        elif members := [one for one in members if only(one)]:
            seen = [one for one in members if hidden_too or not one.hidden]
            found |= {one.id: one for one in seen or members}
        else:
            raise RuleError(f"Nobody in {names.quoted(name)} can take part. Name someone.")
    play.hide_options = play.hide_options or any(one.hidden for one in found.values())
    return list(found.values())


def able(combatant: Combatant) -> bool:
    """A group that acts, or is attacked, leaves out the downed, the away and the hidden."""
    return combatant.able


def control(play: Play, combatant: Combatant) -> Combatant:
    """Return the combatant, or refuse if the caller may not act for them."""
    if not play.caller.controls(combatant):
        owner = "the GM" if combatant.player is None else "their own player or the GM"
        raise RuleError(f"{combatant.name} is not your character: only {owner} acts for them. Use your own.")
    return combatant


def keep(play: Play, character: Combatant, deed: str) -> Combatant:
    """Like `control`, for a deed that is not a borrower's to do."""
    if not play.caller.gm and control(play, character).player != play.caller.id:
        raise RuleError(f"{character.name} is only lent to you, so you cannot {deed}. /char lend hands them back.")
    return character


def own(play: Play) -> Combatant | None:
    """Whom the caller acts for by default: theirs whose turn it is, else the last played that is no companion."""
    acting = play.system.acting(play.game)
    turn = acting[0] if len(acting) == 1 else None
    if turn and (play.caller.plays(turn) or (play.caller.gm and turn.player is None)):
        return turn
    return usual(play.game, play.caller)


def usual(game: Game, caller: Caller) -> Combatant | None:
    """The member's usual character in this scene: their own, no companion, here, and the last that they played."""
    last, elsewhere = game.last_played.get(caller.id), game.elsewhere

    def rank(one: Combatant) -> tuple[bool, ...]:
        absent = one.id in elsewhere.characters, one.id in elsewhere.fighting
        return one.player != caller.id, one.companion, *absent, one.away, one.id != last

    return min(filter(caller.plays, game.characters), key=rank, default=None)


def actor(play: Play, ref: Refs | None, option: str = "actor", create: bool = False) -> Combatant:
    """Who the caller acts for. With `create`, a player who has no character gets one."""
    if ref is not None:
        found = control(play, find(play, ref))
    elif default := own(play):
        found = within_reach(play, default)
    elif play.caller.gm:
        if not (everyone := play.view.foes + (play.view.party or play.view.characters)):
            raise RuleError("Nobody is in this game yet. /char set and /foe add bring someone in.")
        typed = "as" if option == "actor" else option
        raise play.menu(
            "For whom?", option, ((c.name, c.id) for c in everyone), f"Tap a name, or give it with {typed}."
        )
    elif waiting := claim(play):
        found = within_reach(play, waiting)
    elif create:
        found = _automatic(play)
    else:
        raise RuleError("You have no character here yet. /char set makes one.")
    played(play, found)
    return found


def played(play: Play, character: Combatant) -> None:
    """Note the character as the one that the caller last played, if it is theirs."""
    if character.player == play.caller.id and play.game.last_played.get(play.caller.id) != character.id:
        play.change(last_played={**play.game.last_played, play.caller.id: character.id})


def member_name(play: Play, display_name: str) -> str:
    """Turn a member's display name into a valid character name that is not taken."""
    stem = names.tidy(display_name.replace(",", " "))[: names.MAX_NAME - 4]
    name = stem = stem if names.fold(stem) else "Player"
    number = 1
    players = View(play.game, gm=False)  # a number would give a hidden foe away
    while names.exact(name, players.characters + players.foes):
        number += 1
        name = f"{stem} {number}"
    return names.tidy(name)


def claim(play: Play) -> Combatant | None:
    """Give the caller the unowned character that has their name, if there is one."""
    for waiting in names.exact(play.caller.name, play.game.characters):
        if waiting.player is None:
            return play.update(waiting, player=play.caller.id)
    return None


def _automatic(play: Play) -> Combatant:
    if play.game.fight:
        name = member_name(play, play.caller.name)
        play.confirm("join", f"A fight is on, and you have no character in it. Join as {name}?", "Join the fight")
    return newcomer(play)


def newcomer(play: Play) -> Combatant:
    """Give the caller a character with their own name, and no sheet."""
    caller = play.caller
    return play.enlist(
        Combatant(OFF_THE_BOOKS, member_name(play, caller.name), "party", player=caller.id, automatic=True)
    )


def attacker(play: Play, ref: Refs | None) -> Combatant:
    """Like `actor`, but in a game with no foes the GM may attack under any name."""
    if play.caller.gm and not play.game.opposition:
        allies = play.game.foes
        if ref is None and own(play) is None and not allies:
            return label("The GM", "foes")
        if isinstance(ref, str) and not (names.plain_matches(ref, play.view.characters) or means_anyone(ref, allies)):
            return label(ref, "foes")
    return actor(play, ref, create=True)


def begin_action(play: Play, combatant: Combatant, target: Combatant | None = None) -> Combatant:
    """Record that the combatant acts. Reveals a hidden foe, and warns if they are down, away or surprised."""
    if combatant.hidden:
        combatant = play.update(combatant, sheet=combatant.sheet.unhidden())
        play.say(f"{combatant.name} comes out of hiding.")
    if not combatant.standing:
        play.warn(f"{combatant.name} is {combatant.why_out}, but acts anyway.")
    elif combatant.id != OFF_THE_BOOKS and play.game.is_surprised(combatant.side):
        if combatant.foe and not combatant.ally:  # worded alike, so that a mob is warned once
            play.warn("The foes are surprised this round, but act anyway.")
        else:
            play.warn(f"{combatant.name} is surprised this round, but acts anyway.")
    if combatant.id in play.game.elsewhere.characters:  # their buttons and last target belong to the other fight
        return combatant
    last_target = target.id if target and target.id != OFF_THE_BOOKS else combatant.last_target
    return play.update(combatant, actions=combatant.actions + 1, last_target=last_target)


def are_labels(play: Play, ref: str) -> bool:
    """Whether these names are only labels: the caller sees no enemy, and none plainly matches a character or ally.

    Someone who has made no character takes a whole word to match, or `dragon` would be the member dragonslayer.
    """

    def means(name: str, one: Combatant) -> bool:
        return not one.automatic or f" {names.fold(name)} " in f" {names.fold(one.name)} "

    return not play.view.among(play.game.on("foes")) and not any(
        names.fold(name) == whole("party")
        or means_anyone(name, play.view.foes)
        or any(means(name, one) for one in names.plain_matches(name, play.view.characters))
        for name in names.split(ref)
    )


def likely_targets(view: View, attacker: Combatant, choose: bool = False) -> list[Combatant]:
    """Their last target, unless they choose anew; else every enemy in sight."""
    enemies = [one for one in view.enemies(attacker) if not one.hidden]
    return enemies if choose else [one for one in enemies if one.id == attacker.last_target] or enemies


def targets(play: Play, attacker: Combatant, ref: Refs, groups: bool = True) -> list[Combatant]:
    """Those named. Without `groups`, as for an attack that is no area, naming a group asks which of them is meant."""
    if isinstance(ref, str) and are_labels(play, ref):
        return [label(name, other(attacker.side)) for name in names.split(ref)]
    hostile = {one.group for one in play.view.enemies(attacker) if one.foe and one.able}

    def fair_game(one: Combatant) -> bool:
        """Of a group that is on both sides, only the enemies are meant."""
        return one.able and not (one.side == attacker.side and one.group in hostile)

    listed = [] if groups else parts(ref, play.view.combatants)
    for name, several in listed:
        if len(members := [one for one in several or () if fair_game(one)]) > 1:
            if listed[1:]:
                raise RuleError(f"{names.quoted(str(name))} is several, and only an area takes a group. Say which.")
            answers = ((one.name, one.id) for one in members)
            raise play.menu(f"Which of them does {attacker.name} attack?", "target", answers, "Only an area takes all.")
    return find_all(play, ref, only=fair_game)


def distinct(combatants: Iterable[Combatant]) -> list[Combatant]:
    """Each of them once: in the place where they first come, and as they last do."""
    return list({one.id: one for one in combatants}.values())


def seen_first(rollers: Iterable[Combatant]) -> list[Combatant]:
    """The order in which to roll, so that hidden foes take only the entered faces that are left over."""
    return sorted(rollers, key=lambda one: one.hidden)
