"""Saving powers."""
