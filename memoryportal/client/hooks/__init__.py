"""What runs when an agent's session starts and ends."""
