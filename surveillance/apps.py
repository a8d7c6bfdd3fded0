from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class SiteConfig(AppConfig):
    name = "surveillance"

    def ready(self) -> None:
        # There each app adds its datasets, recipes, alert rules, pages and panels.
        autodiscover_modules("registration")
