from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.models import User


class Backend(AuthenticationBackend):
    def get_user(self, user_id: Any) -> User | None:
        """With the profile, which every member's page needs."""
        return next(iter(User.objects.select_related("person").filter(pk=user_id, is_active=True)), None)
