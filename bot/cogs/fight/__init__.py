"""A fight: its turns, its board and the GM's panel."""
