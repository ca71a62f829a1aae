"""The exact odds of an attack: the twenty faces, counted. Importing this loads numpy."""

from rules.core.game import Combatant, Game
from rules.core.power import Power
from rules.dice.chances import Distribution
from rules.dnd4e.attacks import attack_roll
from rules.powers.system import Odds
from rules.systems.skill.damage import dealt
from rules.systems.skill.dc import dc
from rules.systems.skill.hits import HITS
from rules.systems.skill.modifier import modifier
from rules.systems.skill.state import CheckRoll, Declaration

_FACES = range(1, 21)


def odds(game: Game, attacker: Combatant, power: Power, target: Combatant, aimed_at: tuple[int, ...] = ()) -> Odds:
    """Return the odds of one attack, assuming that the target is not defending."""
    declaration = Declaration("attack", targets=aimed_at, power=power)
    parts = modifier(game, attacker, declaration, target)
    defence = dc(game, attacker, declaration, target).number or 0
    results = [attack_roll(face, CheckRoll(face, parts).total, defence) for face in _FACES]
    hits = [dealt(attacker, power, target, hit, crit).hits for hit, crit in results]
    misses, crits = sum(not hit for hit, _ in results), sum(crit for _, crit in results)
    points = Distribution.mix((1, Distribution.constant(count)) for count in hits)
    return Odds(points, HITS, misses / len(_FACES), crits / len(_FACES))
