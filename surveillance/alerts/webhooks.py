"""Alerts as signed JSON."""

import hmac
import json
from base64 import b64encode

TIMEOUT_SECONDS = 10


def post(address: str, secret: str, payload: dict[str, object]) -> None:
    """Raises OSError if it isn't accepted. The message never holds the address, often a secret."""
    from surveillance import outbound  # slow to import, and most commands do without

    url, body = outbound.parse(address), json.dumps(payload, default=str).encode()
    signature = hmac.new(secret.encode(), body, "sha256").hexdigest()
    headers = {"Content-Type": "application/json", "X-Bellwether-Signature": f"sha256={signature}"}
    if url.userinfo:
        credentials = b64encode(f"{url.username}:{url.password}".encode()).decode()
        headers["Authorization"] = f"Basic {credentials}"
    reply = outbound.exchange(
        "POST", url, headers=headers, content=body, seconds=TIMEOUT_SECONDS, most_bytes=None
    )
    if not 200 <= reply.status < 300:  # a redirect isn't followed: it would turn this into a GET
        raise OSError(f"The webhook answered {reply.status}.")
