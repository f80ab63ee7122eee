from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/", include("matchmaker.api.urls")),
    path("", include("matchmaker.ops.urls")),
    path("admin/", admin.site.urls),
    path("accounts/", include("allauth.account.urls")),
]
