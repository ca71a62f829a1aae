"""Skill Combat: /declare and /round, and how the system looks."""
