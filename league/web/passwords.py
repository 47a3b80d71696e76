"""Resetting a forgotten password by email, and the address that such an email goes to."""

import datetime
import uuid
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import PasswordResetForm, SetPasswordForm
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from league.access.scope import works_in_admin
from league.access.throttling import throttle
from league.core.names import _as_id
from league.mail.links import absolute_link
from league.mail.outbox import queue_email, sends_email
from league.models import User
from league.web.logins import _explain_password
from league.web.security import client_address

_HOUR = datetime.timedelta(hours=1)


@never_cache
def _forgotten(request: HttpRequest) -> HttpResponse:
    """The answer, and the limit on asking, are the same whether or not a login has the address."""
    form = PasswordResetForm(request.POST if request.method == "POST" else None)
    lifetime = datetime.timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    if asked := sends_email() and form.is_valid():
        address = form.cleaned_data["email"]
        throttle("password reset from", client_address(request), limit=20, per=_HOUR)
        throttle("password reset for", address.casefold(), limit=3, per=_HOUR)
        users: Any = form.get_users(address)
        for user in users:
            token = f"{user.pk}-{default_token_generator.make_token(user)}"
            link = absolute_link(reverse("accounts:reset", args=[token]))
            context = {"login": user, "link": link, "hours": lifetime // _HOUR}
            key, subject = f"password reset {uuid.uuid4()}", "Choose a new password"
            queue_email(None, user, key, subject, "league/mail/password", context, secret=True, expires_in=lifetime)
    page = {"title": "Forgotten password", "form": form, "asked": asked, "hours": lifetime // _HOUR}
    return render(request, "league/accounts/forgotten.html", page | {"sends_email": sends_email()})


@never_cache
def _reset(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link uses nothing up. It stops working once the password changes, or the login is used."""
    pk, _, proof = token.partition("-")
    logins = User.objects.filter(pk=_as_id(pk), is_active=True)
    user = logins.first()
    if user is None or not default_token_generator.check_token(user, proof):
        return render(request, "league/accounts/dead_link.html", {"title": "This link no longer works"}, status=404)
    form, old = SetPasswordForm(user, request.POST if request.method == "POST" else None), user.password
    _explain_password(form)
    # Of two people with one link, only the first changes the password.
    if form.is_valid():
        with transaction.atomic():
            if logins.filter(password=old).update(password=form.save(commit=False).password):
                login(request, user, "django.contrib.auth.backends.ModelBackend")
                return redirect("admin:index" if works_in_admin(user) else "accounts:home")
    context = {"title": "Choose a new password", "form": form, "invitation": {"login": user}}
    return render(request, "league/accounts/link.html", context)


class _AddressForm(forms.Form):
    email = forms.EmailField(label="Email address", required=False, max_length=254)
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


@never_cache
def _own_address(request: HttpRequest) -> HttpResponse:
    """It asks for the password, as whoever sets the address can then reset that."""
    user, saved = request.user, False
    if not isinstance(user, User):
        return redirect("admin:login")
    form = _AddressForm(request.POST if request.method == "POST" else None, initial={"email": user.email})
    if form.is_valid():
        throttle("own address", user.pk, limit=10, per=_HOUR)
        if saved := user.check_password(form.cleaned_data["password"]):
            user.email = form.cleaned_data["email"]
            user.save(update_fields=["email"])
        else:
            form.add_error("password", "That is not your password.")
    return render(request, "league/accounts/address.html", {"title": "Your email", "form": form, "saved": saved})
