class Declined(Exception):
    """An action that can't be done as things stand. Pages, API and commands show the message."""
