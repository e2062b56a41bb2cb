from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden, Invalid, NoProject
from memoryportal.workspaces.models import Member, Project, Scope, ScopeKind, Token, Workspace
from memoryportal.workspaces.permissions import access_of, open_scope


@dataclass(frozen=True)
class Actor:
    """Who is acting, and with which rights. It lives for one request."""

    member: Member
    rights: str = Token.Kind.PERSON
    # The token's label. Empty for someone signed in to the web interface.
    client: str = ""
    # The limits of its token. With a project, it reads what a run there would, and changes only
    # that project's notes.
    read_only: bool = False
    only_project: int | None = None

    @property
    def workspace(self) -> Workspace:
        return self.member.workspace

    @property
    def is_person(self) -> bool:
        return self.rights == Token.Kind.PERSON

    @property
    def is_admin(self) -> bool:
        return self.is_person and self.member.is_admin and not self.only_project

    @property
    def scopes(self) -> dict[int, Scope]:
        """The scopes whose notes this actor may read, by id."""
        if self.rights == Token.Kind.INTEGRATION:
            return {}
        visible = access_of(self.member).visible
        if not self.only_project:
            return visible
        return {pk: s for pk, s in visible.items() if s.project_id in (None, self.only_project)}

    @property
    def shared_scopes(self) -> list[int]:
        return [pk for pk, scope in self.scopes.items() if not scope.is_personal]

    @property
    def projects(self) -> list[Project]:
        """Those in use."""
        return [project for project in self.all_projects if not project.is_archived]

    @property
    def all_projects(self) -> list[Project]:
        shared = (scope for scope in self.scopes.values() if not scope.is_personal)
        return sorted((scope.project for scope in shared if scope.project), key=str)

    def as_agent(self) -> "Actor":
        """The same member and client, with an agent's rights."""
        return replace(self, rights=Token.Kind.AGENT)

    def member_manages(self, scope_id: int) -> bool:
        """Whether the person behind this actor could change the scope's notes by hand."""
        return scope_id in access_of(self.member).managed and self.reaches(scope_id)

    def reaches(self, scope_id: int) -> bool:
        """Whether its token's project leaves it free to change the scope's notes."""
        if not self.only_project:
            return True
        return scope_id in self.scopes and self.scopes[scope_id].project_id == self.only_project

    def manages(self, scope_id: int) -> bool:
        return self.is_person and self.member_manages(scope_id)

    def require_member_rights(self) -> None:
        if self.rights == Token.Kind.INTEGRATION:
            raise Forbidden(_("An integration token can only send card events."))

    def require_writing(self) -> None:
        if self.read_only:
            raise Forbidden(_("This token can only read."))

    def require_reach(self, scope_id: int) -> None:
        if not self.reaches(scope_id):
            raise outside_its_project()

    def require_integration(self) -> None:
        if self.rights != Token.Kind.INTEGRATION:
            raise Forbidden(_("Card events name other people, so they need an integration token."))

    def require_person(self) -> None:
        if not self.is_person:
            raise Forbidden(_("Only a person can do this. Ask them to do it in the portal."))

    def require_admin(self) -> None:
        self.require_person()
        if self.only_project:
            raise outside_its_project()
        if not self.is_admin:
            raise Forbidden(_("Only an admin of this workspace can do this."))

    def require_manager(self, scope_id: int) -> None:
        self.require_person()
        self.require_reach(scope_id)
        if not self.manages(scope_id):
            raise Forbidden(_("Only an admin can change shared notes by hand."))

    def find_project(self, slug: str) -> Project | None:
        return next((project for project in self.all_projects if project.goes_by(slug)), None)

    def project(self, slug: str | None) -> Project | None:
        if not slug:
            return None
        if found := self.find_project(slug):
            return found
        raise NoProject(
            _("project is unknown. This workspace has: %(slugs)s.")
            % {"slugs": ", ".join(map(str, self.projects)) or _("none yet")},
            for_people=_("There is no such project."),
        )

    def working_in(self, slug: str | None) -> Project | None:
        """Like `project`, but a token for one project need not name it."""
        if slug or not self.only_project:
            return self.project(slug)
        if not self.all_projects:
            raise NoProject(_("This token's project is closed to you now."))
        return self.all_projects[0]

    def scope_for(self, kind: str | None, project: Project | None) -> Scope:
        """The scope that a writer means. With nothing said it is the personal one."""
        kind = kind or (ScopeKind.PROJECT if project else ScopeKind.PERSONAL)
        if self.only_project:
            if kind == ScopeKind.WORKSPACE:
                raise outside_its_project()
            project = project or self.working_in(None)
        if kind == ScopeKind.PROJECT and not project:
            raise Invalid(_("The project scope needs a project."))
        if kind == ScopeKind.WORKSPACE and project:
            raise Invalid(_("The workspace scope takes no project. Leave one of them out."))
        for scope in self.scopes.values():
            if scope.kind == kind and scope.project == project:
                return scope
        if kind != ScopeKind.PERSONAL:
            raise Forbidden(_("You have no access to this scope."))
        return open_scope(self.workspace, owner=self.member, project=project)


def outside_its_project() -> Forbidden:
    return Forbidden(_("This token is for one project, and can change nothing outside it."))
