from django.urls import path

from surveillance.air import views

urlpatterns = [
    path("air/", views.overview, name="air"),
    path("air/<int:pk>/", views.city, name="air-city"),
]
