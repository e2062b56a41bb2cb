"""The changes that install makes and uninstall takes back."""
