from django.dispatch import Signal

job_refreshed = Signal()
"""Sent with `job`, in the run's own process, when that job has new data or estimates."""
