"""Encounters: foes that the GM prepares for later."""
