"""Alerts as signed JSON, to hosts that the operator has named."""

import hmac
import json

import httpx
from django.conf import settings

TIMEOUT_SECONDS = 10
NOT_ALLOWED = "Webhooks go only to hosts that the operator lists in BELLWETHER_WEBHOOK_HOSTS."


def is_allowed(address: str) -> bool:
    """A list of hosts, so that no user can point the server at the department's own network."""
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        return False
    allowed = {host.strip().lower() for host in settings.WEBHOOK_HOSTS}
    return url.scheme in ("http", "https") and url.netloc.decode() in allowed


def post(address: str, secret: str, payload: dict[str, object]) -> None:
    """Raises OSError if it isn't accepted. The message never holds the address, often a secret."""
    if not is_allowed(address):
        raise OSError(NOT_ALLOWED)
    body = json.dumps(payload, default=str).encode()
    signature = hmac.new(secret.encode(), body, "sha256").hexdigest()
    headers = {"Content-Type": "application/json", "X-Bellwether-Signature": f"sha256={signature}"}
    try:
        with httpx.stream(
            "POST", address, content=body, headers=headers, timeout=TIMEOUT_SECONDS
        ) as reply:
            if not reply.is_success:  # a redirect isn't followed, as it could lead anywhere
                raise OSError(f"The webhook answered {reply.status_code}.")
    except httpx.HTTPError as error:
        raise OSError(f"The webhook couldn't be reached ({type(error).__name__}).") from None
