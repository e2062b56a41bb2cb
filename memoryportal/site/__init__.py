"""The screens for every member: Memory, the profile, tokens and signing in."""
