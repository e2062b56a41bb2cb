"""What people said to their agents, kept until it has been evaluated."""
