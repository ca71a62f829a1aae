"""Prepared encounters, as the GM reads them."""

from collections.abc import Mapping

from bot.replies.phrases import foe_line
from bot.replies.reply import Line, Pieces
from rules.core.library import Band, Encounter, Foe
from rules.core.names import counted, fold, listed
from rules.core.view import View

DAMAGED = "damaged. /encounter add fills it anew, and /encounter remove drops it"
MOST_DETAILED = 10


def band_name(band: Band) -> str:
    return band.name if band.count == 1 else f"{band.name} ×{band.count}"


def encounter_lines(view: View, encounter: Encounter, foes: Mapping[str, Foe]) -> Pieces:
    yield Line(f"{encounter.name}: {counted(encounter.total, 'foe')}", "headline")
    for band in encounter.foes:
        if known := foes.get(fold(band.name)):
            yield foe_line(view, band_name(band), band.arriving(known.sheet))
        else:
            yield Line(f"{band_name(band)}: no longer remembered. /foe save them anew.", "warning")


def encounter_list(encounters: list[Encounter], foes: Mapping[str, Foe]) -> Pieces:
    if not encounters:
        yield Line("No encounter is prepared. /encounter add begins one.")
        return
    yield Line(counted(len(encounters), "prepared encounter"), "headline")
    for one in encounters[:MOST_DETAILED]:
        yield Line(f"{one.name}: {listed(map(band_name, one.foes), most=4) or DAMAGED}")
        if lost := listed(band.name for band in one.foes if fold(band.name) not in foes):
            yield Line(f"{one.name} cannot start: {lost} must be saved anew, or taken out.", "warning")
    if rest := encounters[MOST_DETAILED:]:
        yield Line(f"Also {listed((one.name for one in rest), most=len(rest))}")
    yield Line("/encounter show with a name gives its foes' numbers.", "hint")
