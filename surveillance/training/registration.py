from typing import Any

from modeling.models import Run
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.sources.models import Import
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels
from surveillance.training.standing import Standing, standings


def models_needing_attention(user: User) -> dict[str, Any] | None:
    published = Import.objects.filter(status=Import.Status.PUBLISHED)
    loaded = set(published.values_list("dataset_name", flat=True).order_by().distinct())

    def needs_attention(job: Standing) -> bool:
        if job.last_training and job.last_training.status == Run.Status.FAILED:
            return True
        return job.deployment.live is None and job.recipe.datasets[0] in loaded

    jobs = [job for job in standings(user) if needs_attention(job)]
    return {"jobs": jobs} if jobs else None


sections.register(Section("models", "Models", Right.SEE_MODELS, order=70))
panels.register(Panel("training/panel.html", Right.TRAIN, models_needing_attention, order=5))
