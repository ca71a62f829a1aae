import pytest

from rules import RuleError
from rules.actions.characters import ToggleAway
from rules.actions.effects import AddEffect, Save
from rules.actions.fight import EndFight
from rules.actions.foes import RemoveFoe
from rules.actions.hp import ChangeHealth
from rules.actions.powers import SetPower
from rules.actions.surprise import Surprise
from rules.core.action import Next
from rules.systems.boxes.position import Position
from tests.rules.systems.boxes.skirmish import Skirmish


class Always:
    def __init__(self, face):
        self.face = face

    def randrange(self, sides):
        return self.face - 1


def turns(table, count):
    """The round and the name of this turn and the next ones."""
    taken = []
    for _ in range(count):
        taken.append(f"{table.game.round} {table.up}")
        table.do(Next())
    return taken


@pytest.fixture
def trio():
    return Skirmish().foe().character().character("Bryn")


def test_characters_roll_first_and_the_highest_goes_first(trio):
    assert turns(trio.start("5 15 10"), 4) == ["1 Bryn", "1 Orc", "1 Ana", "2 Bryn"]


def test_ties_go_to_the_higher_modifier_and_then_the_earlier_roller(trio):
    trio.foe("Imp", stats="init +3").start("10 10 10 7")
    assert turns(trio, 4) == ["1 Imp", "1 Ana", "1 Bryn", "1 Orc"]


def test_each_side_can_be_given_a_bonus(trio):
    assert turns(trio.start("10 12 15", party_bonus=2, foe_bonus=-2), 3) == ["1 Bryn", "1 Orc", "1 Ana"]


@pytest.mark.parametrize(("settings", "rolled"), [({}, "15 10"), ({"initiative": "side"}, "15 10")])
def test_an_attack_does_not_end_a_turn(settings, rolled):
    table = Skirmish(**settings).character().foe().start(rolled)
    table.attack("15")
    assert turns(table, 2) == ["1 Ana", "1 Orc"]


@pytest.mark.parametrize(
    ("side", "expected"),
    [
        ("foes", ["1 Ana", "1 Bryn", "2 Ana", "2 Orc"]),
        ("party", ["1 Orc", "2 Ana", "2 Orc", "2 Bryn"]),
        ("both", ["2 Ana", "2 Orc", "2 Bryn", "3 Ana"]),
    ],
)
def test_the_surprised_lose_round_one(trio, side, expected):
    assert turns(trio.do(Surprise(surprised=side)).start("15 5 10"), 4) == expected


@pytest.mark.parametrize(
    ("face", "expected"),
    [(20, ["1 Bryn", "1 Orc", "2 Imp", "2 Ana"]), (7, ["1 Bryn", "1 Imp", "1 Orc", "2 Ana"])],
)
def test_a_newcomer_rolls_and_takes_nobodys_turn(trio, face, expected):
    trio.start("15 10 5").do(Next())
    trio.random = Always(face)
    assert turns(trio.foe("Imp"), 4) == expected


def test_the_away_roll_when_they_return(trio):
    trio.do(ToggleAway(name="Ana")).start("15 5")
    trio.random = Always(10)
    assert turns(trio.do(ToggleAway(name="Ana")), 3) == ["1 Bryn", "1 Ana", "1 Orc"]


def test_removing_someone_moves_the_turn_only_if_it_was_theirs(trio):
    trio.foe("Imp").start("10 5 20 15").do(Next())
    assert trio.do(RemoveFoe(name="Orc")).up == "Imp"
    assert turns(trio.do(RemoveFoe(name="Imp")), 3) == ["1 Ana", "1 Bryn", "2 Ana"]


def test_someone_healed_after_their_place_waits_for_the_next_round(trio):
    trio.do(ChangeHealth(change="=0", who="Ana")).start("15 10 5").do(ChangeHealth(change="surge", who="Ana"))
    assert turns(trio, 3) == ["1 Bryn", "1 Orc", "2 Ana"]


def test_a_later_turn_can_be_given_up_but_not_a_past_one(trio):
    trio.start("15 10 5").do(Next(who="Bryn"))
    with pytest.raises(RuleError, match="Bryn has none left"):
        trio.do(Next(who="Bryn"))
    assert turns(trio, 3) == ["1 Ana", "1 Orc", "2 Ana"]


def test_a_fight_waits_while_nobody_can_act():
    table = Skirmish(Always(10)).start()
    with pytest.raises(RuleError, match="Nobody is able"):
        table.do(Next())
    assert turns(table.character(), 2) == ["1 Ana", "2 Ana"]


def test_side_initiative_carries_the_order_over():
    table = Skirmish(initiative="side").foe()
    for name in ("Ana", "Bryn", "Elvae", "Dov"):
        table.character(name)
    assert turns(table.start("15 5"), 2) == ["1 Ana", "1 Bryn"]
    assert turns(table.do(EndFight()).start("15 5"), 4) == ["1 Elvae", "1 Dov", "1 Ana", "1 Bryn"]


@pytest.fixture(params=["individual", "side"])
def duel(request):
    return Skirmish(initiative=request.param).character()


def test_regeneration_is_one_box_at_the_start_of_its_own_turn(duel):
    duel.foe(stats="regen 10").start("15 5").attack("15", traits="daily")
    assert [duel.do(Next()).ticked("Orc") for _ in range(8)] == [2, 2, 1, 1, 0, 0, 0, 0]


def test_the_down_do_not_regenerate(duel):
    duel.foe(stats="regen 5, boxes 1").start("15 5").attack("15")
    assert duel.do(Next()).do(Next()).do(Next())["Orc"].health.down


def test_a_hit_leaves_ongoing_damage_and_a_miss_does_not(duel):
    duel.foe().start("15 5").attack("2", traits="ongoing 10, half on miss")
    assert duel["Orc"].effects == ()
    duel.attack("15", traits="ongoing 10")
    assert [duel.do(Next()).ticked("Orc") for _ in range(2)] == [2, 2]
    assert duel["Orc"].effects[0].save_due
    assert duel.do(Save(who="Orc", rolled="9")).do(Next()).ticked("Orc") == 2.5


@pytest.mark.parametrize(
    ("stats", "effects", "ticked"),
    [
        (None, ["ongoing 5 fire", "Ongoing 10 (fire)"], 0.5),
        (None, ["ongoing fire", "ongoing poison", "prone"], 1),
        ("resist fire", ["ongoing fire"], 0),
        ("vulnerable fire", ["ongoing fire"], 1.5),
        ("insubstantial", ["ongoing 5"], 0.5),
        ("regen 5", ["ongoing 5"], 0),
    ],
)
def test_ongoing_damage(duel, stats, effects, ticked):
    duel.foe(stats=stats).start("15 5")
    for name in effects:
        duel.do(AddEffect(who="Orc", name=name))
    assert duel.do(Next()).ticked("Orc") == ticked


def test_whoever_falls_to_ongoing_damage_loses_the_turn(duel):
    duel.foe().foe("Imp").start("15 5" if duel.game.settings["initiative"] == "side" else "15 5 2")
    duel.do(ChangeHealth(change="=½", who="Orc")).do(AddEffect(who="Orc", name="ongoing 5"))
    assert duel.do(Next()).up == "Imp"


@pytest.mark.parametrize(
    ("typed", "power"),
    [({}, "Jab"), ({"traits": "fire"}, "Jab"), ({"power": "Smite"}, "Smite"), ({"traits": "daily"}, "")],
)
def test_a_typed_opportunity_attack_spends_a_daily_only_when_asked_to(typed, power):
    table = Skirmish().character().foe()
    table.do(SetPower(actor="Ana", name="Smite", traits="daily")).do(SetPower(actor="Ana", name="Jab")).start("1 20")
    table.do(Position(change="enter", who="Ana, Orc")).do(Position(change="leave", who="Orc")).attack("15", **typed)
    assert (table.attacked.opportunity, table.attacked.power.name) == (True, power)
    assert bool(table["Ana"].spent) == (power != "Jab")
