from django.urls import path

from matchmaker.ops import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
]
