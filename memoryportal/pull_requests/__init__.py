"""Reviews on GitHub and Gitea, taken in as events of a card."""
