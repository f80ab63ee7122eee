import hashlib
import secrets
from typing import Self

from django.db import models

REQUESTS_PER_MINUTE = 60_000


def digest(key: str) -> str:
    """A key is 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(key.encode()).hexdigest()


class ApiKey(models.Model):
    """Lets a program act for the organiser. Only the key's digest is stored."""

    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=10, editable=False, help_text="How the key starts.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    can_write = models.BooleanField(default=False)
    requests_per_minute = models.PositiveIntegerField(default=REQUESTS_PER_MINUTE)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(
        cls, name: str, *, can_write: bool = False, requests_per_minute: int = REQUESTS_PER_MINUTE
    ) -> tuple[Self, str]:
        """The new row and its key, which cannot be shown again."""
        key = f"mm_{secrets.token_urlsafe(32)}"
        allowed = {"can_write": can_write, "requests_per_minute": requests_per_minute}
        return cls.objects.create(name=name, prefix=key[:8], digest=digest(key), **allowed), key
