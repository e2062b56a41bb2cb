"""What an operator's larger model may add to a hearing. It has no say in pins or scope."""

from dataclasses import replace

from memoryportal.background import local_models
from memoryportal.judge import differences
from memoryportal.judge.prose import as_sentence
from memoryportal.judge.verdicts import Hearing, Known, Relation, Remark

# Questions a message, since the worker waits for each.
MOST_ASKED = 2


def advised(hearing: Hearing, message: str) -> list[Remark]:
    adviser = local_models.adviser()
    vouched = [
        replace(remark, advised=True, shared=False, permanent=False)
        for remark in hearing.doubtful[:MOST_ASKED]
        if remark.is_instruction and not remark.sensitive and adviser.lasts(remark.words, message)
    ]
    remarks = [*hearing.remarks, *vouched]
    return [*map(_reworded, remarks[:MOST_ASKED]), *remarks[MOST_ASKED:]]


def _reworded(remark: Remark) -> Remark:
    """Only if the guard and the local model both find that it says the same."""
    own = as_sentence(remark.words)
    sentence = None if remark.sensitive else local_models.adviser().reword(own)
    if not sentence or sentence == own or len(sentence) > 2 * len(own):
        return remark
    if differences.between(own, sentence) or differences.adds_or_negates(own, sentence):
        return remark
    judge = local_models.judge.require()
    said, offered = map(Known, (own, sentence), judge.embedder.embed([own, sentence]))
    findings = judge.compare(offered, [said], thorough=False)
    is_same = any(finding.relation == Relation.DUPLICATE for finding in findings)
    return replace(remark, reworded=sentence) if is_same else remark
