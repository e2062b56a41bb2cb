"""Turns what people say in chats, coding sessions, feedback and card comments into notes."""
