"""Bringing a prepared encounter into play."""

from dataclasses import dataclass

from rules.actions.foes import announce_arrival, bring_in
from rules.core import names
from rules.core.action import Action, Right
from rules.core.events import Audience, Note
from rules.core.library import Encounter, Foe, Lookup
from rules.core.play import Play
from rules.errors import RuleError


@dataclass(frozen=True, kw_only=True)
class BringIn(Action):
    """Put an encounter's foes in play. Only the GM hears its name, which may give away what is to come."""

    tag = "encounter.bring"
    command = "/encounter start"
    right = Right.GM

    encounter: Encounter

    def recalls(self) -> list[Lookup]:
        return [Lookup(Foe, band.name) for band in self.encounter.foes]

    def run(self, play: Play) -> None:
        play.hide_options = True
        name, fight, added = self.encounter.name, play.game.fight, []
        for band in self.encounter.foes:
            known = play.remembered(band.name)
            if known is None:
                raise RuleError(
                    f"{band.name} is no longer remembered. /foe save them anew, "
                    f"or take them out of {name} with /encounter remove."
                )
            added += bring_in(play, known.name, band.arriving(known.sheet), band.count)
        how = "as reinforcements" if fight else "and waits for initiative"
        play.tell(Note(f"{name} is in play, {how}", "headline"), Audience.GM)
        if hidden := [play.latest(foe).name for foe in added if foe.hidden]:
            play.tell(Note(f"Hidden: {names.listed(hidden)}."), Audience.GM)
        announce_arrival(play, added, *(("joins the fight", "join the fight") if fight else ()))
