"""Which notes a run gets, and as what text.

The portal and the laptop's copy both use this package, so that they agree. Hooks import it at
every prompt, so it imports nothing slow: no re, typing, pathlib or collections.
"""
