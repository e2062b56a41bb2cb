"""Memory as Markdown, out and in."""
