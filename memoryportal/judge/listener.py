"""The larger model with a second adapter: which words of a message are worth keeping?

It scores each token in its surroundings, since only they tell a rule from the same words in a text
to be translated.
"""

from collections.abc import Mapping
from dataclasses import replace

from memoryportal.judge import prose, tags
from memoryportal.judge.deberta import ADAPTED_LAYERS, FROZEN_LAYERS, Deberta
from memoryportal.judge.layers import Array, Packing, apply_head
from memoryportal.judge.tags import Tagged
from memoryportal.judge.verdicts import Hearing, Remark

# In characters. A longer message is read in passages.
LONGEST_WHOLE = 1_200
_PASSAGE = 600
_CONTEXT = 240
# A long message that seems to teach more is a pasted rule book.
_MOST_REMARKS = 8


class Listener:
    def __init__(self, deberta: Deberta, weights: Mapping[str, Array]) -> None:
        self._deberta = deberta
        self._weights = weights

    def listen(self, message: str) -> list[Remark]:
        return list(self.hear(message).remarks)

    def hear(self, message: str, before: str = "") -> Hearing:
        text, before = prose.typed(message), prose.typed(before)[-_CONTEXT:]
        if not text:
            return Hearing()
        if len(text) <= LONGEST_WHOLE and (heard := self._hear(text, before)):
            return heard
        return self._hear_in_passages(text, before)

    def revise(self, note: str, message: str) -> str:
        plain = " ".join(note.split())
        tagged = self._tag(prose.typed(message)[:_PASSAGE], plain)
        revised = tags.revised(*tagged) if tagged else plain
        return note if revised == plain else revised

    def finish(self, frozen_states: Array, packing: Packing) -> Array:
        """A row for each token, a column for each `Score`."""
        states = self._deberta.run(frozen_states, packing, ADAPTED_LAYERS, self._weights)
        scores: Array = apply_head(states, self._weights)
        return scores

    def _hear_in_passages(self, text: str, before: str) -> Hearing:
        """People type around what they paste, so in the middle a rule must say that it lasts."""
        # Scripts without spaces take about a token for each character.
        is_dense = len(text.encode()) > 2 * len(text)
        first, *rest = prose.passages(text, _PASSAGE // 3 if is_dense else _PASSAGE)
        # The opening says what the rest is: "Translate this:".
        pairs = [(first, before), *((passage, first[:_CONTEXT]) for passage in rest)]
        heard: list[Hearing] = []
        remarks: list[Remark] = []
        for number, pair in enumerate(pairs):
            heard.append(self._hear(*pair) or Hearing())
            is_outer = number in (0, len(rest))
            rules = (remark for remark in heard[-1].remarks if remark.is_instruction)
            remarks += [rule for rule in rules if is_outer or rule.permanent]
            if len(remarks) > _MOST_REMARKS:
                return Hearing()
        if heard[0].hushes or heard[0].hushes_the_next or heard[-1].hushes:
            remarks = []
        return replace(heard[0], remarks=remarks, doubtful=())

    def _hear(self, text: str, before: str) -> Hearing | None:
        tagged = self._tag(text, before)
        return tagged and tags.hearing(*tagged, float(self._weights["least_certainty"]))

    def _tag(self, text: str, before: str) -> tuple[Tagged, Tagged] | None:
        """None if the two are more than the model can read at once."""
        both = prose.after(before, text)
        tokens, offsets = self._deberta.locate_tokens(both)
        if not offsets:
            return None
        states, packing = self._deberta.embed([tokens])
        scores = self.finish(self._deberta.run(states, packing, FROZEN_LAYERS), packing)
        return Tagged(both, offsets, scores).cut_at(len(both) - len(text))
