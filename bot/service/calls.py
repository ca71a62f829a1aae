"""Who has just been playing, and calling on those whom a change leaves the fight waiting for."""

from collections.abc import Callable, Iterator

from cachetools import LRUCache

from bot.replies.reply import Line, Reply, turn_line
from bot.store.records import LOST_GMS, Stored
from rules.actions.timeout import awaited_players, has_clocks, waits_for_gm
from rules.core.game import HOME
from rules.core.names import listed
from rules.core.settings import TURN_PINGS
from rules.core.view import View

PRESENT_FOR = 600  # seconds
_MOST_PRESENT = 2000  # one who is forgotten only gets a ping too many
_MOST_CALLED = 10


def gm_of(stored: Stored) -> int | None:
    """The GM to ping in a scene. The bot cannot see who has a role, so it trusts one who may be a GM by that."""
    gms, fight = () if stored.gms == LOST_GMS else stored.gms, stored.here.fight
    if fight and fight.gm and any(gm.role or gm.id == fight.gm for gm in gms):
        return fight.gm
    return next((gm.id for gm in gms if not gm.role), None)


class Calls:
    """Adds the pings that no event has. Who has been playing is not stored: after a restart, nobody has."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._played: LRUCache[tuple[int, int, int], float] = LRUCache(_MOST_PRESENT)

    def played(self, stored: Stored, member: int) -> None:
        self._played[stored.id, stored.scene, member] = self._clock()

    def _is_present(self, stored: Stored, member: int) -> bool:
        last = self._played.get((stored.id, stored.scene, member))
        return last is not None and self._clock() - last < PRESENT_FOR

    def add_to(self, reply: Reply, before: Stored, after: Stored, caller: int) -> None:
        """Complete the reply to a commit. A secret one calls nobody, or the ping would give it away."""
        if has_clocks(after.game):
            reply.tells = after.revision
        if not (reply.public and after.here.fight):
            return
        if TURN_PINGS.of(after.game):
            reply.public.add(self._calls(before.at(after.scene), after, caller))
        pinged = {line.ping for line in reply.public.written if line.ping and after.scene == HOME}
        reply.watching = frozenset([caller, *(member for member in pinged if self._is_present(after, member))])

    def _calls(self, before: Stored, after: Stored, caller: int) -> Iterator[Line]:
        if waits_for_gm(after.here):
            if not waits_for_gm(before.here) and (gm := gm_of(after)) and not self._is_present(after, gm):
                yield turn_line("It is the GM's move.", gm)
        elif before.epoch != after.epoch:  # an import
            yield from _awaited(after, set(), caller) if has_clocks(after.game) else ()
        elif after.steps < before.steps:  # an undo
            yield from _awaited(after, {one.id for one in awaited_players(before.here)}, caller)


def _awaited(stored: Stored, known: set[int], caller: int) -> Iterator[Line]:
    """Ping each member who is awaited, but for the caller and the characters who are `known` to be."""
    names: dict[int | None, list[str]] = {}
    for one in View(stored.here, gm=False).among(awaited_players(stored.here)):
        if one.id not in known and (member := one.borrower or one.player) != caller:
            names.setdefault(member, []).append(one.name)
    for member, some in list(names.items())[:_MOST_CALLED]:
        yield turn_line(f"Back to {listed(some, most=3)}.", member)
