"""Looking ahead and looking back: the odds of an attack, the forecast of a fight, and the luck of the dice."""
