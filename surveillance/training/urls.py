from django.urls import path

from surveillance.training import views

urlpatterns = [
    path("models/", views.overview, name="models"),
    path("models/runs/<int:pk>/", views.run_detail, name="run"),
    path("models/runs/<int:pk>/cancel/", views.cancel, name="cancel-run"),
    path("models/runs/<int:pk>/table-<int:number>.csv", views.study_table, name="study-table"),
    path("models/studies/", views.study_list, name="studies"),
    path("models/studies/<slug:name>/", views.study, name="study"),
    path("models/versions/<int:pk>/promote/", views.promote, name="promote"),
    path("models/versions/<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("models/<slug:job>/", views.versions, name="versions"),
    path("models/<slug:job>/refreshing/", views.refreshing, name="refreshing"),
    path("models/<slug:job>/retrain/", views.retrain, name="retrain"),
    path("models/<slug:job>/unpin/", views.unpin, name="unpin"),
    path("models/<slug:job>/schedule/", views.schedule, name="schedule"),
]
