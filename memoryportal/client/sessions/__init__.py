"""What the laptop keeps to serve its sessions: a copy of memory, and what each one has had."""
