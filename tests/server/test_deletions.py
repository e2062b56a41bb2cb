from memoryportal.core.cache import RevisionCache
from memoryportal.server.deletions import catch_up
from notes.deletion import delete_permanently


def test_a_deletion_on_another_node_empties_the_caches_here_once(cast):
    known = catch_up(0)
    delete_permanently(cast.owner.actor, cast.agent.add("Bluefinch", scope="personal"))
    # Filled after the deleting process emptied its own, as another node's would still be.
    cache = RevisionCache(size=1)
    cache.get("key", 1, lambda: "Bluefinch")
    known = catch_up(known)
    assert cache.get("key", 1, lambda: "rebuilt") == "rebuilt"
    catch_up(known)
    assert cache.get("key", 1, lambda: "rebuilt again") == "rebuilt"


def test_what_was_being_built_during_a_deletion_is_not_kept():
    def build():
        RevisionCache.clear_all()
        return "Bluefinch"

    cache = RevisionCache(size=1)
    cache.get("key", 1, build)
    assert cache.get("key", 1, lambda: "rebuilt") == "rebuilt"
