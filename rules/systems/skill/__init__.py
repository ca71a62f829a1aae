"""Skill Combat: D&D 4e with no turns. Everyone declares, everyone rolls, and the highest total goes first."""
