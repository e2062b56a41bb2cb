import numpy as np

from memoryportal.judge.verdicts import Filing, Finding, Hearing, Relation, Remark
from topics.models import DEFAULT_TOPICS


class ScriptedJudge:
    """Gives the verdicts that a test wrote down, and finds everything else compatible."""

    def __init__(self):
        self.embedder = self
        self.verdicts = {}
        self.filings = {}
        self.remarks = {}
        self.signs = {}
        self.revisions = {}
        # Each message that was read, after what was read before it.
        self.heard = []
        # Called once while the model "thinks", to change things behind its back.
        self.meanwhile = None

    def contradict(self, one, other, *, sure=False, probability=0.9, clash=None):
        self.verdicts[frozenset([one, other])] = Relation.CONFLICT, probability, sure, clash

    def suspect(self, one, other, *, probability=0.4):
        self.verdicts[frozenset([one, other])] = Relation.UNSURE, probability, False

    def paraphrase(self, one, other):
        self.verdicts[frozenset([one, other])] = Relation.DUPLICATE, 0.9, False

    def mark(self, words, *, instruction=False, **flags):
        """These words are lasting, in whichever message they stand."""
        plain = dict.fromkeys(["shared", "permanent", "sensitive", "to_remember"], False)
        self.remarks[words] = {"certainty": 1, "is_instruction": instruction} | plain | flags

    def listen(self, message):
        self._think()
        found = {words: how for words, how in self.remarks.items() if words in message}
        return [Remark(words=words, quote=message, **how) for words, how in found.items()]

    def sign(self, message, *signs, **revisions):
        """The message has these signs of `Hearing`, and leaves `becomes` of the note `of`."""
        self.signs[message] = dict.fromkeys(signs, True)
        if revisions:
            self.revisions[revisions["of"], message] = revisions["becomes"]

    def hear(self, message, before=""):
        self.heard.append((before, message))
        remarks = self.listen(message)
        return Hearing(
            remarks=[remark for remark in remarks if remark.certainty == 1],
            doubtful=[remark for remark in remarks if remark.certainty < 1],
            **self.signs.get(message, {}),
        )

    def revise(self, note, message):
        return self.revisions.get((note, message), note)

    def embed(self, texts):
        return np.ones((len(texts), 4), dtype=np.float32) / 2

    def knows_the_words(self, text):
        return True

    def compare(self, note, others, **options):
        self._think()
        verdicts = (self.verdicts.get(frozenset([note.text, other.text])) for other in others)
        return [Finding(position, *verdict) for position, verdict in enumerate(verdicts) if verdict]

    def file(self, note, topics):
        self._think()
        name, kind = self.filings.get(note.text, (None, "fact"))
        names = [topic.name for topic in topics]
        return Filing(names.index(name) if name in names else None, kind)

    def file_all(self, notes):
        return [self.file(note, topics) for note, topics in notes]

    def default_topics_meant(self, name, description):
        return list(DEFAULT_TOPICS)

    def _think(self):
        meanwhile, self.meanwhile = self.meanwhile, None
        if meanwhile:
            meanwhile()
