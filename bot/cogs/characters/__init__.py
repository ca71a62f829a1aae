"""The players' characters."""
