"""Taking data along, and erasing it."""
