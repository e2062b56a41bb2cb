"""Where released modules and names live now. Programs that import the old ones keep working."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

FORMER_PACKAGES = {"memoryportal.site.forms"}
MODULES = {
    "conflicts.checking": "conflicts.tasks",
    "conflicts.holding": "conflicts.lifecycle",
    "conflicts.peers": "conflicts.paraphrases",
    "conflicts.resolution": "conflicts.actions",
    "memoryportal.api.access": "memoryportal.api.authentication",
    "memoryportal.api.import_shapes": "memoryportal.imports.serializers",
    "memoryportal.api.parsing": "memoryportal.api.parsers",
    "memoryportal.api.project_shapes": "memoryportal.projects.serializers",
    "memoryportal.api.vault_shapes": "memoryportal.vault.serializers",
    "memoryportal.background.loading": "memoryportal.background.local_models",
    "memoryportal.backups.dumping": "memoryportal.backups.backup",
    "memoryportal.backups.loading": "memoryportal.backups.rows",
    "memoryportal.backups.restoring": "memoryportal.backups.restore",
    "memoryportal.client.decoding": "memoryportal.client.text_files",
    "memoryportal.client.evaluation.matching": "memoryportal.client.evaluation.answers",
    "memoryportal.client.importing": "memoryportal.client.imports",
    "memoryportal.client.importing.finding": "memoryportal.client.imports.sources",
    "memoryportal.client.importing.sending": "memoryportal.client.imports.batches",
    "memoryportal.client.importing.showing": "memoryportal.client.imports.preview",
    "memoryportal.client.project.closing": "memoryportal.client.project.close",
    "memoryportal.client.project.committing": "memoryportal.client.project.commit",
    "memoryportal.client.project.git": "memoryportal.client.git",
    "memoryportal.client.project.scanning": "memoryportal.client.project.scan",
    "memoryportal.client.project.telling": "memoryportal.client.project.portal_updates",
    "memoryportal.client.sending": "memoryportal.client.messages",
    "memoryportal.client.sending.consent": "memoryportal.client.messages.consent",
    "memoryportal.client.sending.delivery": "memoryportal.client.messages.delivery",
    "memoryportal.client.sending.ledger": "memoryportal.client.messages.ledger",
    "memoryportal.client.sending.outbox": "memoryportal.client.messages.outbox",
    "memoryportal.client.transcripts.reading": "memoryportal.client.transcripts.formats",
    "memoryportal.client.vault.checking": "memoryportal.client.vault.check",
    "memoryportal.client.vault.git": "memoryportal.client.vault.history",
    "memoryportal.client.vault.layout": "memoryportal.formats.vault_layout",
    "memoryportal.client.vault.planning": "memoryportal.client.vault.plan",
    "memoryportal.client.vault.signing_in": "memoryportal.client.vault.login",
    "memoryportal.client.vault.uploading": "memoryportal.client.vault.upload",
    "memoryportal.learning.coding": "memoryportal.learning.consent",
    "memoryportal.learning.endings": "memoryportal.learning.run_ends",
    "memoryportal.learning.expiry": "memoryportal.learning.tasks",
    "memoryportal.learning.intake": "memoryportal.learning.messages",
    "memoryportal.learning.keeping": "memoryportal.learning.remarks",
    "memoryportal.mcp.calling": "memoryportal.mcp.dispatch",
    "memoryportal.projects.reading": "memoryportal.projects.queries",
    "memoryportal.serving": "memoryportal.server",
    "memoryportal.serving.bodies": "memoryportal.server.bodies",
    "memoryportal.serving.children": "memoryportal.server.children",
    "memoryportal.serving.database": "memoryportal.server.database",
    "memoryportal.serving.deletions": "memoryportal.server.deletions",
    "memoryportal.serving.proxy": "memoryportal.server.proxy",
    "memoryportal.serving.supervisor": "memoryportal.server.supervisor",
    "memoryportal.site.admin": "memoryportal.site.urls",
    "memoryportal.site.forms.account": "memoryportal.site.forms",
    "memoryportal.site.forms.notes": "notes.forms",
    "memoryportal.site.throttling": "memoryportal.site.lockout",
    "memoryportal.site.views.proposals": "memoryportal.site.views.redirects",
    "memoryportal.site.views.topics": "memoryportal.site.views.redirects",
    "memoryportal.site.views.workspace": "memoryportal.site.views.redirects",
    "memoryportal.vault.adding": "memoryportal.vault.new_files",
    "memoryportal.vault.editing": "memoryportal.vault.edited_files",
    "memoryportal.vault.exporting": "memoryportal.vault.export",
    "memoryportal.vault.importing": "memoryportal.imports",
    "memoryportal.vault.importing.blocks": "memoryportal.imports.blocks",
    "memoryportal.vault.importing.code": "memoryportal.imports.code",
    "memoryportal.vault.importing.composing": "memoryportal.imports.note_text",
    "memoryportal.vault.importing.documents": "memoryportal.imports.documents",
    "memoryportal.vault.importing.items": "memoryportal.imports.items",
    "memoryportal.vault.importing.known": "memoryportal.imports.known",
    "memoryportal.vault.importing.preview": "memoryportal.imports.preview",
    "memoryportal.vault.importing.properties": "memoryportal.imports.properties",
    "memoryportal.vault.importing.reading": "memoryportal.imports.readers",
    "memoryportal.vault.importing.statements": "memoryportal.imports.statements",
    "memoryportal.vault.importing.storing": "memoryportal.imports.actions",
    "memoryportal.vault.importing.vetting": "memoryportal.imports.validators",
    "memoryportal.vault.importing.wording": "memoryportal.imports.cues",
    "memoryportal.vault.linking": "notes.links",
    "memoryportal.vault.receiving": "memoryportal.vault.sync",
    "memoryportal.workspaces.locking": "memoryportal.workspaces.locks",
    "memoryportal.workspaces.rate": "memoryportal.workspaces.rate_limits",
    "memoryportal.workspaces.scopes": "memoryportal.workspaces.permissions",
    "notes.access": "notes.permissions",
    "notes.context": "notes.recall.context",
    "notes.fields": "notes.validators",
    "notes.lines": "notes.recall.lines",
    "notes.runs": "notes.recall.runs",
    "notes.search": "notes.recall.search",
    "notes.skeleton": "notes.recall.skeleton",
    "notes.usage": "notes.recall.usage",
    "notes.vectors": "notes.embeddings",
    "topics.filing": "topics.tasks",
}
# By the module of today, or a released one that is no more: where its names went, and as what.
NAMES = {
    "notes.recall.outline": {
        "notes.recall.entries": "JUST_TAUGHT LONGEST_ENTRY Piece SHORTEST_LEAD"
    },
    "conflicts.findings": {"conflicts.candidates": "are_compared"},
    "conflicts.tasks": {"conflicts.findings": "judge still_there"},
    "memoryportal.api.inputs": {
        "conflicts.serializers": "Resolution=ResolutionSerializer",
        "memoryportal.core.serializers": (
            "Choice Flag Input Label MOST_RESULTS Number PageQuery Query Text"
        ),
        "memoryportal.learning.serializers": (
            "Attempt=AttemptSerializer Learning=LearningSerializer"
            " NewCardEvent=NewCardEventSerializer NewMessages=NewMessagesSerializer"
            " OneMessage=OneMessageSerializer RunEnding=RunEndingSerializer Texts"
        ),
        "notes.recall.serializers": "ImaginedRun=ImaginedRunSerializer NewRun=NewRunSerializer",
        "notes.serializers": (
            "NOT_FOR_WRITERS NO_RUN NewNote=NewNoteSerializer NoteEdit=NoteEditSerializer"
            " NoteQuery ProjectQuery ResourceOwner=ResourceOwnerSerializer RulesQuery RunQuery"
            " Sharing=SharingSerializer"
        ),
        "topics.serializers": (
            "NewTopic=NewTopicSerializer TopicEdit=TopicEditSerializer"
            " TopicMerge=TopicMergeSerializer"
        ),
    },
    "memoryportal.api.outputs": {
        "conflicts.serializers": "Conflict=ConflictSerializer",
        "memoryportal.background.serializers": "ServiceStatus=ServiceStatusSerializer",
        "memoryportal.core.serializers": "Output",
        "memoryportal.learning.serializers": (
            "Accepted=AcceptedSerializer Ending=EndingSerializer Outcome=OutcomeSerializer REFUSED"
        ),
        "memoryportal.workspaces.serializers": (
            "Me=MeSerializer Notification=NotificationSerializer Project=ProjectSerializer"
        ),
        "notes.recall.serializers": (
            "Recalled=RecalledSerializer Run=RunSerializer Skeleton=SkeletonSerializer"
        ),
        "notes.serializers": (
            "Attributed=AttributedSerializer Decision=DecisionSerializer"
            " HistoryEntry=HistoryEntrySerializer Link=LinkSerializer Note=NoteSerializer"
            " Resource=ResourceSerializer Source=SourceSerializer"
        ),
        "topics.serializers": "Topic=TopicSerializer",
    },
    "memoryportal.api.views.base": {"memoryportal.api.pagination": "DEFAULT_LIMIT"},
    "memoryportal.client.project.commit": {"memoryportal.client.git": "UNFINISHED"},
    "memoryportal.client.project.remotes": {
        "memoryportal.client.git": "address_of",
        "memoryportal.formats.remotes": "same without_credentials",
    },
    "memoryportal.imports.cues": {"memoryportal.judge.claims": "refers_back"},
    "memoryportal.imports.documents": {
        "memoryportal.client.imports.sources": "TOOL_FOLDERS",
        "memoryportal.imports.reach": "INSTRUCTION_FILE",
    },
    "memoryportal.imports.serializers": {
        "memoryportal.imports.serializers": (
            "FilesToImport=FilesToImportSerializer FoundNote=FoundNoteSerializer"
            " ImportPreview=ImportPreviewSerializer ImportReceipt=ImportReceiptSerializer"
            " ImportReceipts=ImportReceiptsSerializer LinksToImport=LinksToImportSerializer"
            " MarkdownFile=MarkdownFileSerializer NoteLinks=NoteLinksSerializer"
            " NoteToImport=NoteToImportSerializer NotesToImport=NotesToImportSerializer"
            " SkippedPart=SkippedPartSerializer"
        )
    },
    "memoryportal.judge.layers": {"memoryportal.judge.training.layers": "Dense has_bfloat16"},
    "memoryportal.judge.listener": {
        "memoryportal.judge.tags": "SURE_OF_SHARED SUSPECT_OF_SENSITIVE Score remarks"
    },
    "memoryportal.projects.actions": {"memoryportal.projects.cards": "add_entry edit_card"},
    "memoryportal.projects.serializers": {
        "memoryportal.projects.serializers": (
            "CardEdit=CardEditSerializer LogEntry=LogEntrySerializer"
            " NewLogEntry=NewLogEntrySerializer ProjectCard=ProjectCardSerializer"
        )
    },
    "memoryportal.site.bulk": {"notes.bulk": "DONE"},
    "memoryportal.site.forms.base": {
        "memoryportal.core.forms": "Choices Renderer number",
        "memoryportal.workspaces.forms": "ActorForm",
    },
    "memoryportal.site.forms.workspace": {
        "memoryportal.projects.forms": "CardForm ProjectForm",
        "memoryportal.workspaces.forms": "InvitationForm SettingsForm",
        "topics.forms": "TopicForm",
    },
    "memoryportal.site.views.redirects": {
        "memoryportal.site.views.redirects": "delete=topic merge=topic"
    },
    "memoryportal.vault.serializers": {
        "memoryportal.vault.serializers": (
            "VaultChange=VaultChangeSerializer VaultChanges=VaultChangesSerializer"
            " VaultContents=VaultContentsSerializer VaultDifference=VaultDifferenceSerializer"
            " VaultFile=VaultFileSerializer VaultKnownFile=VaultKnownFileSerializer"
            " VaultLinkChange=VaultLinkChangeSerializer"
            " VaultLinkChanges=VaultLinkChangesSerializer VaultResult=VaultResultSerializer"
            " VaultResults=VaultResultsSerializer VaultState=VaultStateSerializer"
            " VaultWrite=VaultWriteSerializer"
        )
    },
    "memoryportal.workspaces.actions": {"memoryportal.projects.actions": "create_project"},
    "memoryportal.workspaces.administration": {"memoryportal.projects.actions": "add_project"},
    "notes.lifecycle": {"notes.holds": "HELD_KINDS entry_status"},
    "notes.pruning": {"memoryportal.retention": "BATCH BATCHES_A_TURN KEPT_FOR prune=prune_runs"},
    "notes.recall.context": {
        "memoryportal.client.recall.text": "LEFT_OUT SHORTENED",
        "memoryportal.retired": "Entry",
    },
    "notes.recall.lines": {"memoryportal.client.recall.text": "CLOSING OPENING"},
    "notes.recall.search": {"notes.filters": "ANY_STATUS CURRENT NEW_FOR"},
    "notes.recall.usage": {"notes.tasks": "mark_stale_notes"},
}


def install() -> None:
    """First in line, or a moved package's modules would be loaded twice, under both names."""
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MODULES and name not in NAMES and name not in FORMER_PACKAGES:
            return None
        if name not in MODULES and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _Loader(name, str(spec.origin))
            if name in FORMER_PACKAGES:
                spec.submodule_search_locations = []
            return spec
        return ModuleSpec(name, _Loader(name, ""))


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if self.name in MODULES:
            sys.modules[self.name] = import_module(MODULES[self.name])
            return
        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = partial(_moved_name, self.name)


def _moved_name(module: str, name: str) -> object:
    for home, entries in NAMES.get(module, {}).items():
        for released, _equals, present in (entry.partition("=") for entry in entries.split()):
            if released == name:
                return getattr(import_module(home), present or released)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
