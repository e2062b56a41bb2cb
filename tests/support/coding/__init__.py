"""The real Claude Code and Codex, run against a stand-in for the model."""
