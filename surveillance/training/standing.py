from dataclasses import dataclass

from modeling.models import Deployment, Run
from modeling.recipes import Recipe, recipes


@dataclass(frozen=True)
class Standing:
    """Where one job's model stands."""

    recipe: Recipe
    deployment: Deployment
    last_training: Run | None


def standing(recipe: Recipe) -> Standing:
    trainings = Run.objects.filter(job=recipe.name, kind=Run.Kind.TRAIN)
    return Standing(recipe, Deployment.of(recipe.name), trainings.first())


def standings() -> list[Standing]:
    return [standing(recipe) for recipe in recipes]
