"""Bounded walks from one person, which leave a table of what ties them to each person reached.

`slots[person]` is that person's line in the table while a kernel runs. Line 0 is a blank that stands for
everybody who was not reached, and line 1 is the asker. No walk takes more steps than its budget, however
large the community, the hub or the trait.
"""

import numpy as np

from gnn.graph import Graph
from gnn.stats import BUSY_DAY, GENDER, LAST_DAY, TRAIT_NORM, USUAL_CLOSENESS, kernel, rarity, stride

(
    MUTUAL,  # mutual friends
    ADAMIC,  # each counted as 1 / log(their degree)
    RESOURCE,  # as 1 / their degree
    TIGHT,  # by the share of the asker's friends whom they know
    LOOSE,  # more where they know few of the asker's friends
    CLOSE,  # by the closeness of both friendships
    RECENT,  # by how new both friendships are
    KINDRED,  # by how like the asker's their profile is
    SPREAD,  # RESOURCE over the root of the person's own degree
    ONWARD,  # RESOURCE over the person's own degree: what a walk passes on to each of their friends
    THREE_STEPS,  # paths through the best friends of friends
    PROFILE,  # cosine of traits, weighted by rarity
    VIA_LOOKALIKES,  # friendships with the people whose profiles are nearest
    DEGREE,
    ACTIVE,  # how new their last friendship is
    BUSY,  # how new their last few are
) = range(COLUMNS := 16)

CROWD = 2048  # consecutive rows that are looked at whether or not a walk leads there
MOST_FRIENDS, TWO_STEP_BUDGET = 256, 24_000
MOST_TRAITS, TRAIT_BUDGET = 256, 4_000
GUIDES, GUIDE_FRIENDS = 32, 128  # the people whose friends are followed further, and how many of each
MOST_REACHED = 2 + CROWD + 3 * MOST_FRIENDS + TWO_STEP_BUDGET + TRAIT_BUDGET + 2 * GUIDES * GUIDE_FRIENDS


@kernel
def freshness(day: float, now: float, span: float) -> float:
    """1 for today, a quarter for `span` days ago, 0 for no date."""
    return (span / (span + max(now - day, 0.0))) ** 2 if day > -np.inf else 0.0


@kernel
def best(table: np.ndarray, column: int, lines: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` of `lines` with the highest positive values in a column, highest first."""
    values, chosen, found = np.zeros(count, np.float32), np.empty(count, np.int32), 0
    for line in lines:
        value = table[line, column]
        if value > values[count - 1]:
            place = min(found, count - 1)
            while place and values[place - 1] < value:
                values[place], chosen[place] = values[place - 1], chosen[place - 1]
                place -= 1
            values[place], chosen[place], found = value, line, min(found + 1, count)
    return chosen[:found]


@kernel
def _reach(person: int, slots: np.ndarray, rows: np.ndarray) -> int:
    """The person's line, which is added if need be. `rows[0]` counts the lines."""
    if not slots[person]:
        slots[person], rows[rows[0]] = rows[0], person
        rows[0] += 1
    return slots[person]


@kernel
def _first_from(items: np.ndarray, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < value else (low, middle)
    return low


@kernel
def walk(
    graph: Graph, stats: np.ndarray, person: int, crowd: int, now: float, span: float,
    slots: np.ndarray, blank: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """The people reached and their table. The crowd starts at row `crowd`."""
    start, end, friends = graph.friends
    size, table = len(graph.seeds), blank.reshape(-1, COLUMNS)
    rows = np.empty(MOST_REACHED, np.int32)
    rows[0] = 1
    _reach(person, slots, rows)
    for other in range(crowd, min(crowd + CROWD, size)):
        _reach(other, slots, rows)

    # Everybody who shares a rare trait, and those in the crowd who share a common one.
    first, last = graph.traits.start[person], graph.traits.end[person]
    holders, share = graph.holders.items, TRAIT_BUDGET // max(1, min(last - first, MOST_TRAITS))
    for i in range(first, last, stride(last - first, MOST_TRAITS)):
        trait = graph.traits.items[i]
        if graph.trait_kinds[trait] == GENDER:
            continue
        low, high = graph.holders.start[trait], graph.holders.end[trait]
        weight = rarity(high - low, size) ** 2 / stats[person, TRAIT_NORM]
        begin, stop = _first_from(holders, low, high, crowd), _first_from(holders, low, high, crowd + CROWD)
        stop = max(stop, min(high, begin + share))
        for j in range(min(begin, max(low, stop - share)), stop):
            table[_reach(holders[j], slots, rows), PROFILE] += weight
    for line in range(2, rows[0]):
        table[line, PROFILE] /= stats[rows[line], TRAIT_NORM]

    degree = end[person] - start[person]
    skip = stride(degree, MOST_FRIENDS)
    is_friend = np.zeros(MOST_REACHED, np.bool_)
    for i in range(start[person], end[person], skip):
        is_friend[_reach(friends[i].row, slots, rows)] = True
    budget, left = TWO_STEP_BUDGET, (degree + skip - 1) // skip
    for i in range(start[person], end[person], skip):
        friend = friends[i].row
        theirs = end[friend] - start[friend]
        step = stride(theirs, min(budget, 4 * budget // (left + 3)) + 1)
        budget, left, shared = max(0, budget - theirs // step), left - 1, 0
        for j in range(start[friend], end[friend], step):
            shared += step * skip * is_friend[slots[friends[j].row]]
        adamic, resource = skip / np.log(theirs + 1), skip / theirs
        tight, loose = skip * shared / (degree + theirs - shared / 2), resource / (1 + shared)
        close = adamic * friends[i].weight / stats[person, USUAL_CLOSENESS] / stats[friend, USUAL_CLOSENESS]
        recent = freshness(friends[i].day, now, span)
        kindred = adamic * table[slots[friend], PROFILE]
        for j in range(start[friend], end[friend], step):
            line = _reach(friends[j].row, slots, rows)
            table[line, MUTUAL] += skip
            table[line, ADAMIC] += adamic
            table[line, RESOURCE] += resource
            table[line, TIGHT] += tight
            table[line, LOOSE] += loose
            table[line, CLOSE] += close * friends[j].weight
            table[line, KINDRED] += kindred
            if recent:
                table[line, RECENT] += recent * freshness(friends[j].day, now, span)
    for line in range(2, rows[0]):
        if table[line, MUTUAL]:
            theirs = end[rows[line]] - start[rows[line]]
            table[line, SPREAD] = table[line, RESOURCE] / np.sqrt(theirs)
            table[line, ONWARD] = table[line, RESOURCE] / theirs

    lines = np.arange(2, rows[0]).astype(np.int32)
    for by, into in ((SPREAD, THREE_STEPS), (PROFILE, VIA_LOOKALIKES)):
        for line in best(table, by, lines, GUIDES):
            guide = rows[line]
            weight = table[line, by] ** (2 if by == PROFILE else 1)
            for j in range(start[guide], end[guide], stride(end[guide] - start[guide], GUIDE_FRIENDS)):
                table[_reach(friends[j].row, slots, rows), into] += weight

    count = rows[0]
    for line in range(2, count):
        other = rows[line]
        table[line, DEGREE] = end[other] - start[other]
        table[line, ACTIVE] = freshness(stats[other, LAST_DAY], now, span)
        table[line, BUSY] = freshness(stats[other, BUSY_DAY], now, span)
    table[1] = 0
    found = table[:count].copy()
    table[:count] = 0
    rows[0] = person
    for line in range(count):
        slots[rows[line]] = 0
    return rows[:count], found
