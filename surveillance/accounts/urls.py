from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from surveillance.accounts import views
from surveillance.accounts.access import requires
from surveillance.accounts.roles import Right

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", requires(Right.USE_SITE)(LogoutView.as_view()), name="sign-out"),
    path("account/", views.account, name="account"),
    path("account/tokens/", views.add_token, name="add-token"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("people/", views.everyone, name="people"),
    path("people/<int:pk>/", views.person, name="person"),
    path("people/<int:pk>/password/", views.reset_password, name="reset-password"),
    path("people/audit/", views.audit_trail, name="audit"),
]
