"""Hit boxes: D&D 4e attacks that tick boxes instead of rolling damage."""
