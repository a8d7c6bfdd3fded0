from django.conf import settings
from django.contrib.auth.hashers import make_password

from surveillance.accounts.models import User
from surveillance.accounts.roles import Role
from surveillance.home import kept_secret

NAMES = {
    Role.ADMIN: "Ada Okafor",
    Role.EPIDEMIOLOGIST: "Emil Navarro",
    Role.SUPERVISOR: "Sunita Rao",
    Role.INSPECTOR: "Ines Kowalski",
}


def demo_accounts() -> str:
    """Make sure that there is an account for each role. Returns their password."""
    password = kept_secret(settings.HOME / "password", 9)
    if not User.objects.exists():
        hashed = make_password(password)  # once, as hashing is slow on purpose
        User.objects.bulk_create(
            User(username=role.value, role=role, name=name, password=hashed)
            for role, name in NAMES.items()
        )
    return password
