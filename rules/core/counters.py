"""Whose counters are whose, and paying a power's costs from them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rules.core import names
from rules.core.game import Combatant, Counter, Fitness, Game
from rules.core.limits import MAX_COUNTED
from rules.core.play import Play
from rules.core.power import Power

_HEALTH = ("hp", "health", "hit points")

Owner = Combatant | None  # None is the whole party


def counters_of(game: Game, owner: Owner) -> tuple[Counter, ...]:
    return game.counters if owner is None else owner.counters


def keep(play: Play, owner: Owner, counters: Sequence[Counter]) -> None:
    if owner is None:
        play.change(counters=tuple(counters))
    else:
        play.update(owner, counters=tuple(counters))


def note_payment(play: Play, owner: Owner, name: str, amount: int) -> None:
    """A friendly fight gives back what its fighters spend in it, less what they have regained since."""
    fight = play.game.fight
    if fight is None or fight.friendly is None:
        return
    if owner is None and amount > 0:
        play.say("The party's counters do not come back after a friendly fight.", tone="hint")
    elif owner and owner.id in play.game.combatants:
        old = fight.friendly.get(owner.id, Fitness())
        paid = {**old.paid, name: min(old.paid.get(name, 0) + amount, MAX_COUNTED)}
        new = replace(old, paid={key: owed for key, owed in paid.items() if owed > 0})
        play.change_fight(friendly={**fight.friendly, owner.id: new})


def _spelled_alike(cost: str, counters: Sequence[Counter]) -> list[Counter]:
    """A cost has lost any punctuation: `hi potion` is Hi-Potion."""
    return [one for one in counters if re.sub(r"[\W_]", "", names.fold(one.name)) == re.sub(r"[\W_]", "", cost)]


def paying(game: Game, user: Combatant, cost: str) -> tuple[Owner, Counter] | None:
    """The counter that pays a character's cost: theirs or else the party's, by its whole name or else by a part."""
    for find in (names.exact, _spelled_alike, names.matches):
        for name in (cost, cost.removesuffix("s"), f"{cost}s"):
            for owner in (user, None):
                if len(found := find(name, counters_of(game, owner))) == 1:
                    return owner, found[0]
    return None


def can_pay(game: Game, user: Combatant, power: Power) -> bool:
    """Whether each counter that the power spends has enough."""
    costs = () if user.foe else power.costs.items()
    return all(found[1].value >= amount for cost, amount in costs if (found := paying(game, user, cost)))


def unpayable(game: Game, user: Combatant, power: Power) -> list[str]:
    """Sentences on the costs that nothing can pay."""
    if user.foe:
        return ["A foe has no counters, so its costs are only a note."] if power.costs else []
    return [
        f"{user.name} has no counter {cost}, so that cost is only a note. "
        + ("A cost never takes health." if cost in _HEALTH else f"/counter name:{cost} change:=10 makes it.")
        for cost in power.costs
        if not paying(game, user, cost)
    ]


def pay(play: Play, user: Combatant, power: Power) -> None:
    """Take the power's costs. Too little only warns, and takes what there is."""
    for sentence in () if user.foe else unpayable(play.game, play.latest(user), power):
        play.note(sentence, user, "warning")
    for cost, amount in () if user.foe else power.costs.items():
        if not (found := paying(play.game, play.latest(user), cost)):
            continue
        (owner, old), whose = found, user.name if found[0] else "The party"
        new = replace(old, value=max(0, old.value - amount))
        keep(play, owner, [new if one is old else one for one in counters_of(play.game, owner)])
        note_payment(play, owner, old.name, old.value - new.value)
        if old.value < amount:
            play.warn(f"{whose} had only {old.value:,} {old.name}, and it costs {amount:,}. None is left.", user)
        else:
            play.say(f"{whose}'s {old.name}: {new.value:,} left (-{amount:,}).", user)
