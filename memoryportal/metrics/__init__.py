"""For Prometheus. No label holds a name, of a person or of a workspace."""
