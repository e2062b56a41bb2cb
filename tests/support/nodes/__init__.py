"""Real nodes under load, and their faults. Tests run these small, and the benchmark large."""
