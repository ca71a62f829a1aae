"""How each system looks: its events, its health, its board and its buttons."""
