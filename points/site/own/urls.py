"""The addresses that no cache keeps. `points.site.urls` includes them, and registers their converters."""

from django.urls import path

from points.site.own import nights, pages, signing_in

urlpatterns = [
    path("<league:slug>/sign-in/", signing_in.sign_in, name="sign-in"),
    path("<league:slug>/sign-in/<slug:token>/", signing_in.follow_link, name="sign-in-link"),
    path("<league:slug>/sign-out/", pages.sign_out, name="sign-out"),
    path("<league:slug>/sign-up/<slug:token>/", signing_in.sign_up, name="sign-up"),
    path("<league:slug>/sign-up/<slug:token>/poster/", signing_in.poster, name="poster"),
    path("<league:slug>/me/", pages.own_page, name="me"),
    path("<league:slug>/me/settings/", pages.settings, name="my-settings"),
    path("<league:slug>/me/email/", pages.add_email, name="my-email"),
    path("<league:slug>/me/data.json", pages.data, name="my-data"),
    path("<league:slug>/me/anonymise/", pages.anonymise, name="my-anonymising"),
    path("<league:slug>/venues/<id:pk>/<date:date>/", nights.night, name="night"),
]
