from importlib import import_module

from django.urls import include, path

from memoryportal.admin.sites import site

# Not autodiscovered: other apps' admins would show rows without asking who may see them.
for app in ("notes", "topics", "conflicts"):
    import_module(f"{app}.admin")
for app in ("projects", "workspaces", "background", "pull_requests", "webhooks"):
    import_module(f"memoryportal.{app}.admin")

urlpatterns = [
    path("admin/", site.choose_workspace),
    # For links from outside the admin. Its members' requests resolve as `mount_admin` says.
    path("w/<slug:slug>/manage/", include((site.get_urls(), "manage"))),
]
