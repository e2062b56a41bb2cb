"""Durable jobs, the django-q2 worker that runs them, and the models that it holds."""
