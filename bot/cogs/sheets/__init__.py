"""What characters and foes have in common."""
