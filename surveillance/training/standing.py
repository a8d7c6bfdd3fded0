from dataclasses import dataclass

from modeling.models import Deployment, Run
from modeling.recipes import Recipe, recipes
from surveillance.accounts.models import User
from surveillance.training.actions import right_to_train


@dataclass(frozen=True)
class Standing:
    """Where one job's model stands."""

    recipe: Recipe
    deployment: Deployment
    last_training: Run | None
    may_train: bool


def standing(recipe: Recipe, user: User) -> Standing:
    trainings = Run.objects.filter(job=recipe.name, kind=Run.Kind.TRAIN)
    may_train = user.can(right_to_train(recipe.name))
    return Standing(recipe, Deployment.of(recipe.name), trainings.first(), may_train)


def standings(user: User) -> list[Standing]:
    return [standing(recipe, user) for recipe in recipes]
