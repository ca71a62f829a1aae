"""The odds of damage in parts, against every way in which the dice can fall."""

from collections import Counter
from random import Random

import pytest

from rules import Attack, apply, odds
from rules.actions.effects import AddEffect
from rules.actions.foes import AddFoe
from rules.actions.sheets import SheetEdit
from tests.rules.analysis.games import GM, game_of

DAMAGES = ["d2[cold]+d3[fire]", "d2+d2[fire]+1", "d3-2[cold]+d2[fire]", "d2[fire]+1[cold]+d2[fire]", "d3 fire and cold"]
WARDS = ["immune fire", "resist 2 fire", "resist 3 all", "vulnerable 2 cold", "vulnerable 1 all", "resist 1 cold"]
EFFECTS = ["weakened", "+2 damage", "-3 damage", "dazed"]


class Unrolled(Exception):
    pass


class Faces:
    """Gives these faces, and then stops the action to say which die comes next."""

    def __init__(self, faces):
        self.faces = iter(faces)

    def randrange(self, sides):
        if (face := next(self.faces, None)) is None:
            raise Unrolled(sides)
        return face - 1


def every_way(game, attack, faces=(), chance=1.0):
    try:
        yield apply(game, attack, GM, Faces(faces)).dealt, chance
    except Unrolled as die:
        (sides,) = die.args
        # After the attack die, a d10 only has to fall inside or outside the sweet spot.
        ways = {1: 0.5, 10: 0.5} if faces and sides == 10 else dict.fromkeys(range(1, sides + 1), 1 / sides)
        for face, weight in ways.items():
            yield from every_way(game, attack, (*faces, face), chance * weight)


@pytest.mark.parametrize("seed", range(20))
def test_odds_equal_every_way_played_out(seed):
    random = Random(seed)
    game = game_of({"name": "Ana"}, strike_table="0 0 0 0 1 1 1 1 2 2", crit_multiplier="3")
    stats = ", ".join(random.sample(WARDS, random.randint(0, 3)))
    for action in (
        AddFoe(name="Imp", edit=SheetEdit(stats=stats)),
        *(AddEffect(who="Ana", name=name) for name in random.sample(EFFECTS, 2)),
    ):
        game = apply(game, action, GM).game
    attack = Attack(actor="Ana", target="Imp", damage=DAMAGES[seed % len(DAMAGES)])
    played = Counter()
    for dealt, chance in every_way(game, attack):
        played[dealt] += chance
    assert dict(odds(game, attack).points.items()) == pytest.approx(dict(played))
