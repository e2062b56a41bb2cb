from django.db.models import Q

from memoryportal.core.prepared import prepared
from notes.models import Note


def chosen(note_ids, text):
    notes = Note.objects.filter(Q(pk__in=note_ids) | Q(text=text), status="active")
    return notes.select_related("topic").order_by("pk")


def test_it_gives_what_the_orm_gives_and_is_built_once_for_each_shape(cast):
    one, two, _three = (cast.agent.add(text, paths=["*.py"]) for text in ("a", "b", "it's 100%s"))
    built = []
    run = prepared(lambda *blanks: built.append(1) or chosen(*blanks))

    def shown(notes):
        return [(n.pk, n.paths, n.written_at, n.pinned, n.topic.name) for n in notes]

    for arguments in [([one], ""), ([two], "it's 100%s"), ([], "' OR 1=1 --"), ([two, one], "")]:
        assert shown(run(*arguments)) == shown(chosen(*arguments))
    assert len(built) == 2
