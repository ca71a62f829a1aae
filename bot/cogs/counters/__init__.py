"""Counters: gold, XP, arrows and spell slots."""
