"""Plain d20: roll against armour, then roll damage."""
