"""The check for "A, not B" against "B, not A", which the model takes for a paraphrase."""

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Sort, Term

# Terms that a negation can reach.
REACH = 2
# Between two notes with more terms than this, it misreads which clause a word is in.
MOST_TERMS = 7


def change_sides(a: Statement, b: Statement) -> bool:
    """Each note rules out something that the other asks for."""
    if min(len(a.content), len(b.content)) > MOST_TERMS:
        return False
    (wanted, refused), (their_wanted, their_refused) = _sides(a), _sides(b)
    return _meet(a, wanted, their_refused) and _meet(a, refused, their_wanted)


def _meet(reader: Statement, ours: list[Term], theirs: list[Term]) -> bool:
    return any(reader.is_same(one, other) for one in ours for other in theirs)


def _sides(statement: Statement) -> tuple[list[Term], list[Term]]:
    """What stands in clauses without a negation, and what a negation is next to."""
    wanted: list[Term] = []
    refused: list[Term] = []
    negations = {*statement.negations, *statement.places(vocabulary.RULING_OUT)}
    for clause in _clauses(statement):
        content = [at for at in clause if statement.row[at] in statement.content]
        found = [at for at in clause if at in negations]
        if not found:
            wanted += [statement.row[at] for at in content]
        elif len(found) == 1 and statement.row[found[0]].text not in ("without", "olmadan"):
            before = [statement.row[at] for at in content if at < found[0]]
            after = [statement.row[at] for at in content if at > found[0]]
            refused += before[-1:] if statement.turkish else after[:REACH]
    return (
        [term for term in wanted if not _meet(statement, [term], refused)],
        [term for term in refused if not _meet(statement, [term], wanted)],
    )


def _clauses(statement: Statement) -> list[list[int]]:
    clauses: list[list[int]] = [[]]
    for at, term in enumerate(statement.row):
        clauses[-1].append(at)
        if term.sort == Sort.PAUSE or term.text in vocabulary.CLAUSE_ENDS:
            clauses.append([])
    return clauses
