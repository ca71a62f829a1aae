"""The game as a whole: its system, settings, GMs, channels and files."""
