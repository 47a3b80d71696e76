from django.urls import path

from tournaments.statements import views

app_name = "owner"
urlpatterns = [
    path("<int:venue_id>/<slug:token>/", views.home, name="home"),
    path("<int:venue_id>/<slug:token>/statements/<int:number>/", views.statement, name="statement"),
]
