from dataclasses import dataclass
from functools import cached_property

from modeling.models import Deployment, Run, Version
from modeling.recipes import Recipe, recipes
from surveillance.accounts.models import User
from surveillance.sources.models import Import
from surveillance.training.actions import right_to_train


@dataclass(frozen=True)
class Standing:
    """Where one job's model stands."""

    recipe: Recipe
    deployment: Deployment
    last_training: Run | None
    stored: set[str]  # the kinds of data
    may_train: bool

    @property
    def can_train(self) -> bool:
        """A model that may go live untested comes with examples of its own."""
        has_data = not self.stored.isdisjoint(self.recipe.datasets)
        return self.may_train and (has_data or self.recipe.trusted_untested)

    @property
    def is_worse_than_baseline(self) -> bool:
        return bool(self.deployment.live and "baseline" in self.deployment.live.beaten_by)

    @cached_property
    def fallback(self) -> Version | None:
        """The newest other version that passed its test."""
        versions = Version.objects.filter(job=self.recipe.name)
        passed = (each for each in versions if each.score is not None and not each.beaten_by)
        return next((each for each in passed if each != self.deployment.live), None)

    @property
    def needs_attention(self) -> bool:
        has_failed = self.last_training and self.last_training.status == Run.Status.FAILED
        is_untrained = self.recipe.datasets[0] in self.stored and not self.deployment.live
        return bool(self.can_train and has_failed) or is_untrained or self.is_worse_than_baseline


def standings(user: User) -> dict[str, Standing]:
    stored = Import.stored_kinds()
    deployments = Deployment.objects.select_related("live").in_bulk()
    trainings = Run.objects.filter(kind=Run.Kind.TRAIN).defer("log")
    return {
        recipe.name: Standing(
            recipe,
            deployments.get(recipe.name, Deployment(recipe.name)),
            trainings.filter(job=recipe.name).first(),
            stored,
            may_train=user.can(right_to_train(recipe.name)),
        )
        for recipe in recipes
    }
