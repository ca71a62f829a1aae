import pytest

from bot.cogs.boxes.board import drawn
from rules.actions.hp import ChangeHealth
from rules.core.health import Health
from tests.rules.systems.boxes.skirmish import Skirmish


@pytest.mark.parametrize(
    ("kind", "role", "boxes", "bloodied_at"),
    [
        ("foe", "brute", 8, 4),
        ("foe", "soldier", 8, 4),
        ("foe", "skirmisher", 6, 3),
        ("foe", "controller", 6, 3),
        ("foe", None, 6, 3),
        ("foe", "lurker", 4, 2),
        ("foe", "artillery", 4, 2),
        ("character", "defender", 8, 4),
        ("character", "leader", 6, 3),
        ("character", None, 6, 3),
        ("character", "striker", 4, 2),
        ("character", "controller", 4, 2),
    ],
)
def test_boxes_by_role_and_their_thresholds_to_the_half(kind, role, boxes, bloodied_at):
    table = getattr(Skirmish(), kind)("Kim", role=role, hp=99)
    conditions = [table.do(ChangeHealth(change="-½", who="Kim"))["Kim"].health.condition for _ in range(2 * boxes)]
    assert conditions == ["hurt"] * (2 * bloodied_at - 1) + ["bloodied"] * 2 * (boxes - bloodied_at) + ["down"]


@pytest.mark.parametrize(
    ("sheet", "boxes"),
    [
        ({"role": "brute", "rank": "minion"}, 1),
        ({"role": "brute", "rank": "elite"}, 16),
        ({"role": "lurker", "rank": "solo"}, 16),
        ({"rank": "solo"}, 24),
        ({"role": "brute", "rank": "solo", "stats": "boxes 5"}, 5),
    ],
)
def test_rank_multiplies_boxes_and_the_stat_overrides_them(sheet, boxes):
    assert Skirmish().foe(**sheet)["Orc"].health.maximum == 2 * boxes


@pytest.mark.parametrize(
    ("boxes", "ticked", "drawing"),
    [
        (6, 2.5, "XX/|000"),
        (6, 0, "000|000"),
        (6, 5.5, "XXX|XX/"),
        (4, 4, "XX|XX"),
        (8, 4.5, "XXXX|/000"),
        (5, 2.5, "XX/|00"),
        (1, 0.5, "/"),
    ],
)
def test_the_drawing(boxes, ticked, drawing):
    assert drawn(Health(2 * boxes, int(2 * ticked))) == drawing
