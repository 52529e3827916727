"""The one-time link that creates the first admin.

The terminal that prints it may be on the TV, so it also has to be opened on the machine itself.
"""

import secrets

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from config.passwords import from_loopback
from config.secret import stored_secret

TOKEN_FILE = "first-admin-token"


def link() -> str | None:
    """The link's path, while no admin exists."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return reverse("first-admin", args=[stored_secret(settings.DATA_DIR / TOKEN_FILE)])


def create(request: HttpRequest, token: str) -> HttpResponse:
    if not from_loopback(request):
        message = "This link works only in a browser on the machine that runs Shindig, at localhost."
        return render(request, "message.html", {"title": "Not from here", "message": message}, status=403)
    with transaction.atomic():
        expected = link()
        if expected is None or not secrets.compare_digest(request.path.encode(), expected.encode()):
            raise Http404
        form = UserCreationForm[User](request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "config/first_admin.html", {"form": form})
        form.instance.is_staff = form.instance.is_superuser = True
        admin = form.save()
    (settings.DATA_DIR / TOKEN_FILE).unlink()
    auth.login(request, admin, backend="config.passwords.Backend")
    return redirect("admin:index")
