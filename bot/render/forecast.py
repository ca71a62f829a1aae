"""A forecast, for the GM."""

from bot.render.reply import Line, Pieces
from rules.analysis.forecast import FIGHTS, MAX_ROUNDS, Forecast
from rules.core.game import Game
from rules.core.names import counted, listed
from rules.systems import SYSTEMS


def _share(count: int, fights: int) -> str:
    """Write a share of the fights in whole percents, since a sample is no more precise than that."""
    if 0 < 100 * count < fights:
        return "under 1%"
    return "over 99%" if 0 < 100 * (fights - count) < fights else f"{count / fights:.0%}"


def forecast_reply(found: Forecast, game: Game, seconds: float) -> Pieces:
    fights, party = found.fights, [one for one in game.party if one.standing]
    foes = [foe for foe in game.foes if foe.standing]
    yield Line(
        f"The party wins {_share(found.party_wins, fights)} of fights (± {100 * found.margin:.1f} points)", "headline"
    )
    start = f"from here in round {game.round}" if game.fight else "from initiative on"
    sides = f"{counted(len(party), 'character')} against {counted(len(foes), 'foe')}"
    yield Line(f"{sides}, played {fights:,} time{'s' if fights > 1 else ''} {start}")
    if found.undecided:
        share = _share(found.undecided, fights)
        yield Line(f"Undecided after {MAX_ROUNDS} rounds: {share}. The foes win {_share(found.foe_wins, fights)}.")
    shortest, longest = found.usual_rounds
    usual = f"{shortest} to {longest}" if shortest < longest else shortest
    yield Line(f"Rounds{' to go' if game.fight else ''}: {found.mean_rounds:.1f} on average, usually {usual}")
    yield Line("Chance of going down", "headline", section="working")
    for one in sorted(party, key=lambda one: -found.downs[one.id]):
        yield Line(f"{one.name}: {_share(found.downs[one.id], fights)}")
    if len(party) > 1:
        yield Line(f"At least one of them: {_share(found.costly, fights)}")
    if fights < FIGHTS:
        yield Line(f"Only {fights:,} of {FIGHTS:,} fights fitted into {seconds:g} seconds, so this is rougher.", "hint")
    if hidden := [foe.name for foe in foes if foe.hidden]:
        yield Line(f"Hidden, but in these fights from the start: {listed(hidden)}.", "hint")
    yield Line(f"{SYSTEMS[game.system].policy} Nobody flees. A real table will play differently.", "hint")
