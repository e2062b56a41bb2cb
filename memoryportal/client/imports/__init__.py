"""Finds the files to import and sends them. The portal parses them."""
