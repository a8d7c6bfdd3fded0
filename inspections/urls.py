from django.urls import path

from inspections.views import venues, visits

urlpatterns = [
    path("venues/", venues.ranked_list, name="venues"),
    path("venues/<path:pk>/", venues.detail, name="venue"),  # a permit number may hold a slash
    path("dispatch/", visits.board, name="board"),
    path("dispatch/send/", visits.send, name="dispatch"),
    path("dispatch/venue-status/", venues.set_status, name="venue-status"),
    path("dispatch/<int:pk>/cancel/", visits.cancel, name="cancel-dispatch"),
    path("visits/", visits.mine, name="my-visits"),
    path("visits/<int:pk>/", visits.visit, name="visit"),
]
