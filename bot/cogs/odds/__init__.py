"""Looking ahead, and checking the dice."""
