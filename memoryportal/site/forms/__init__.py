"""Forms say what is asked for. What is allowed is decided by the functions that they feed."""
