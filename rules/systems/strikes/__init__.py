"""Strikes: d10 attacks with crit chains and combos. A homebrew system by Amara."""
