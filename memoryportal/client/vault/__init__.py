"""Memory as Markdown in a Git folder. The portal reads and renders notes; this moves files."""
