from django.urls import include, path

urlpatterns = [
    path("api/", include("matchmaker.api.urls")),
    path("admin/", include("matchmaker.console.urls")),
    path("", include("matchmaker.pages.urls")),
]
