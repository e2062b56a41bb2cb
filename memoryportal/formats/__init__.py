"""What the portal and memoryctl must agree on. Like memoryctl, it needs only Python 3.9."""
