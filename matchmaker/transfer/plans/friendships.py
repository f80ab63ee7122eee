import numpy as np

from matchmaker.people.models import EndedFriendship, Friendship
from matchmaker.safety.models import Block
from matchmaker.transfer import bulk, dates, values
from matchmaker.transfer.limits import MAX_WEIGHT
from matchmaker.transfer.options import Options
from matchmaker.transfer.plans.blocks import BlocksPlan
from matchmaker.transfer.plans.links import MOMENT, PAIR, LinksPlan, lookup, packed, stored_links, unordered
from matchmaker.transfer.plans.roster import Roster
from matchmaker.transfer.sheets import Sheet

STORED = {
    "pk": np.int64,
    **PAIR,
    "weight": float,
    "low_closeness": bool,
    "high_closeness": bool,
    "since": MOMENT,
}


class FriendshipsPlan(LinksPlan):
    """A repeated pair gets its highest weight and earliest date. A blank leaves what is stored."""

    kind = "friendships"

    def __init__(self, sheet: Sheet, roster: Roster, options: Options, blocks: BlocksPlan | None) -> None:
        super().__init__(sheet, roster)
        weight = sheet.parse("weight", _weights(sheet.texts("weight")), float, None)
        since = sheet.parse("since", dates.moments(sheet.texts("since"), options.day_first), MOMENT, None)
        pairs = unordered(self.one, self.other)
        order = np.argsort(pairs)
        starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        weight = np.fmax.reduceat(weight[self.rows[order]], starts)
        since = np.fmin.reduceat(since[self.rows[order]], starts)
        self.count(repeated=len(order) - len(starts))
        self.keep(order[starts])

        low, high = self._ordered_pks()
        found = stored_links(Friendship.objects.all(), "low", low, STORED)
        is_stored, stored = lookup(packed(low, high), packed(found["low"], found["high"]), found)
        is_said = is_stored & (stored["low_closeness"] | stored["high_closeness"])
        overruled = is_said & (np.abs(weight - stored["weight"]) > 0)
        self.weight = np.where(np.isnan(weight) | is_said, np.where(is_stored, stored["weight"], 1), weight)
        self.since = np.where(np.isnat(since) & is_stored, stored["since"], since)
        self.stored_pks = stored["pk"]
        moved = self.since.view(np.int64) != stored["since"].view(np.int64)
        differs = (self.weight != stored["weight"]) | moved
        is_kept = (overruled & ~differs) | (~is_stored & self._are_parted(low, high, blocks))
        self.settle(is_stored=is_stored, differs=differs, is_kept=is_kept)

    def write(self) -> None:
        added, changed = self.added, self.changed
        low, high = self._ordered_pks()
        rows = bulk.rows_of(low[added], high[added], self.weight[added], self.since[added])
        bulk.insert(Friendship, ("low", "high", "weight", "since"), rows)
        rows = bulk.rows_of(self.weight[changed], self.since[changed], self.stored_pks[changed])
        bulk.update(Friendship, ("weight", "since"), rows)

    def _ordered_pks(self) -> tuple[np.ndarray, np.ndarray]:
        one, other = self.pks()
        return np.minimum(one, other), np.maximum(one, other)

    def _are_parted(self, low: np.ndarray, high: np.ndarray, blocks: BlocksPlan | None) -> np.ndarray:
        """Whether a member ended the friendship, or one of the two blocks the other."""
        ended = stored_links(EndedFriendship.objects.all(), "low", low, PAIR)
        ends = {"person": np.int64, "target": np.int64}
        blocked = stored_links(Block.objects.all(), "person", np.concatenate([low, high]), ends)
        pairs = [packed(ended["low"], ended["high"]), unordered(blocked["person"], blocked["target"])]
        parted = np.isin(packed(low, high), np.concatenate(pairs))
        if blocks:
            parted |= np.isin(unordered(self.one, self.other), unordered(blocks.one, blocks.other))
        return parted


def _weights(column: list[str]) -> values.Parser[float | None]:
    number = values.numbers(column, 0, MAX_WEIGHT)

    def parse(text: str) -> float | None:
        if (weight := number(text)) == 0:
            raise ValueError("is no closeness: a weight is above 0. Remove the row if they are not friends.")
        return weight

    return parse
