from django.dispatch import Signal

estimates_published = Signal()
"""Sent with `job`, in the run's own process, once that job's estimates are up to date."""
