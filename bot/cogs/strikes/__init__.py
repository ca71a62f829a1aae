"""Strikes: /combo, and how the system looks."""
