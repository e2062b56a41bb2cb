"""What every layer shares: refusals, the rules for stored text, and the cache."""
