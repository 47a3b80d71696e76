"""Logging in, and following a one-time link."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from league.access.invitations import accept, change_password, find_invitation
from league.access.scope import choose_league, scope_in, works_in_admin
from league.core.errors import Refused
from league.models import Invitation, League, User

_PASSWORD_HELP = "At least 8 characters, not all digits, and nothing common."


class Login(views.LoginView):
    """The one login page, for staff and for the members of a private league."""

    template_name = "league/accounts/login.html"
    next_page = "admin:index"
    extra_context = {"title": "Log in"}

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if works_in_admin(request.user) and self._bound_for_admin():
            return redirect(self.get_success_url())
        return super().get(request, *args, **kwargs)

    def get_success_url(self) -> str:
        if self._bound_for_admin() and not works_in_admin(self.request.user):
            return reverse("accounts:home")
        return super().get_success_url()

    def _bound_for_admin(self) -> bool:
        return super().get_success_url().startswith(reverse("admin:index"))


class NewLoginForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "Letters, digits and @ . + - _", "email": "For reminders and a forgotten password."}


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return redirect("admin:login")
    leagues = League.objects.filter(staff__user=request.user)
    context = {"title": "Your leagues", "leagues": leagues, "works": works_in_admin(request.user)}
    return render(request, "league/accounts/home.html", context)


@never_cache
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link uses nothing up, since chat apps fetch every link for its preview."""
    invitation = find_invitation(token)
    if invitation is None:
        return render(request, "league/accounts/dead_link.html", {"title": "This link no longer works"}, status=404)
    form, problems = _form_for(request, invitation), []
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            return _complete(request, invitation, token, form.save(commit=False) if form else request.user)
        except Refused as refusal:
            problems = refusal.problems
    title = "Choose a new password" if invitation.login else f"Join {invitation.league}"
    context = {"title": title, "invitation": invitation, "form": form, "problems": problems}
    return render(request, "league/accounts/link.html", context)


def _form_for(request: HttpRequest, invitation: Invitation) -> Any:
    """None for someone who is logged in and has only to accept."""
    data = request.POST.copy() if request.method == "POST" else None
    if not invitation.login and request.user.is_authenticated:
        return None
    # Only a new login takes the invitation's address. Its maker could otherwise reset the password of an older one.
    if data is not None and "email" not in data:
        data["email"] = invitation.email
    initial = {"email": invitation.email}
    form = SetPasswordForm(invitation.login, data) if invitation.login else NewLoginForm(data, initial=initial)
    _explain_password(form)
    return form


def _explain_password(form: Any) -> None:
    *_, password, again = form.fields.values()
    password.help_text, again.help_text, again.label = _PASSWORD_HELP, "", "Password again"


def _complete(request: HttpRequest, invitation: Invitation, token: str, user: Any) -> HttpResponse:
    (change_password if invitation.login else accept)(invitation, token, user)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    league = invitation.league
    if scope_in(user, league) is None:
        return redirect(league)
    choose_league(request, league)
    messages.success(request, "Your password is changed." if invitation.login else f"Welcome to {league}.")
    return redirect("admin:index")
