"""The GM's foes, in play and remembered."""
