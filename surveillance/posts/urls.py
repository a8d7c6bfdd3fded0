from django.urls import path

from surveillance.posts.views import erasing, labelling, learnt, trends

urlpatterns = [
    path("posts/", trends.overview, name="posts"),
    path("posts/erase/", erasing.erase, name="erase"),
    path("posts/<slug:task>/", learnt.learnt, name="learnt"),
    path("posts/<slug:task>/label/", labelling.label, name="label"),
    path("posts/<slug:task>/examples/", labelling.add_example, name="add-example"),
]
