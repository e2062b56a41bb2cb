from django.urls import URLPattern, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from memoryportal.api.views import (
    conflicts,
    imports,
    learning,
    notes,
    projects,
    runs,
    service,
    topics,
    vault,
)
from memoryportal.api.views.base import Endpoint

ROUTES: dict[str, type[Endpoint]] = {
    "me": service.Me,
    "status": service.Status,
    "projects": service.Projects,
    "notifications": service.Notifications,
    "notes": notes.Notes,
    "notes/<int:id>": notes.OneNote,
    "notes/<int:id>/history": notes.History,
    "notes/<int:id>/quotes": notes.Quotes,
    "notes/<int:id>/restore": notes.Restore,
    "notes/<int:id>/approve": notes.Approve,
    "notes/<int:id>/release": notes.Release,
    "notes/<int:id>/confirm": notes.Confirm,
    "notes/<int:id>/pin": notes.Pin,
    "notes/<int:id>/unpin": notes.Unpin,
    "notes/<int:id>/share": notes.Share,
    "runs": runs.Runs,
    "runs/preview": runs.RunPreview,
    "runs/sync": runs.RunSync,
    "runs/<int:id>/recall": runs.RunRecall,
    "runs/<int:id>/finish": learning.Finish,
    "messages": learning.Messages,
    "cards/<path:key>/events": learning.CardEvents,
    "skeleton": runs.Skeleton,
    "rules": runs.Rules,
    "resources/<path:key>": runs.Resource,
    "topics": topics.Topics,
    "topics/<int:id>": topics.OneTopic,
    "topics/<int:id>/merge": topics.Merge,
    "conflicts": conflicts.Conflicts,
    "conflicts/<int:id>/resolve": conflicts.Resolve,
    "projects/cards": projects.ProjectCards,
    "projects/<str:key>/card": projects.OneProjectCard,
    "projects/<str:key>/log": projects.ProjectLog,
    "vault": vault.Vault,
    "vault/files": vault.VaultFiles,
    "vault/changes": vault.VaultChanges,
    "vault/links": vault.VaultLinks,
    "imports/preview": imports.ImportPreview,
    "imports/notes": imports.ImportNotes,
    "imports/links": imports.ImportLinks,
    "imports/follow": imports.Follow,
}

app_name = "api"
urlpatterns: list[URLPattern] = [
    path(route + slash, view.as_view()) for route, view in ROUTES.items() for slash in ("/", "")
]
for slash in ("/", ""):
    urlpatterns += [
        path(f"schema{slash}", SpectacularJSONAPIView.as_view(), name="schema"),
        path(
            f"docs{slash}", SpectacularSwaggerSplitView.as_view(url="/api/v1/schema"), name="docs"
        ),
    ]
urlpatterns.append(path("", RedirectView.as_view(url="/api/v1/docs")))
