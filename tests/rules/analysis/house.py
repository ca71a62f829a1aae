"""Seeded random house rules."""

from rules.systems.strikes.roll_table import Entry, write_roll_table


def random_settings(random, dice, most_strikes):
    """Any rows in any order, of which at least one hits."""
    die = random.choice(dice)
    rows = [
        Entry(fumble=True),
        Entry(),
        *(Entry(n, crit) for n in range(1, most_strikes + 1) for crit in (False, True)),
    ]
    table = random.sample([Entry(1), *random.choices(rows, k=die - 1)], die)
    return {
        "strike_table": write_roll_table(tuple(table)),
        "crit_multiplier": str(random.randint(1, 4)),
        "sweet_spot": str(random.randint(1, die + 1)),
        "critical_miss_save": str(random.randint(1, die + 1)),
        "to_hit": random.choice(["on", "on", "off"]),
    }
