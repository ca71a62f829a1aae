"""The GM's panel, from which everything is a tap."""
