from django.urls import path

from surveillance.alerts import views

urlpatterns = [
    path("alerts/", views.overview, name="alerts"),
    path("alerts/subscribe/", views.subscribe, name="subscribe"),
    path("alerts/<int:pk>/", views.detail, name="alert"),
    path("alerts/<int:pk>/acknowledge/", views.acknowledge, name="acknowledge"),
]
