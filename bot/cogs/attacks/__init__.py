"""Attacking and using powers, by command or by touch, in every system."""
