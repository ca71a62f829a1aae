"""The D&D 4th edition facts that the systems rely on."""
