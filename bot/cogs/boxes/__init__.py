"""Hit boxes: /position, and how the system looks."""
