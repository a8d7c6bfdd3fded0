from django.urls import path

from surveillance.flu import views

urlpatterns = [
    path("flu/", views.overview, name="flu"),
    path("flu/correlations/", views.correlations, name="flu-correlations"),
    path("flu/<int:pk>/", views.region, name="flu-region"),
]
