"""The web interface: an AdminSite with pages of its own, for members and not for staff."""
