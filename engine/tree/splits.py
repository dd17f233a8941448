"""Measuring every attribute's best test at a node: gain, split information and the cut."""

from typing import NamedTuple

import numpy as np

from engine.compiled import ONE, compiled_lean, lowest_bit, set_bit
from engine.tree.encoding import Sample
from engine.tree.nodes import TOLERANCE, Rows

ALLOWED, EXPECTED, GAIN, SPLIT_INFORMATION, MIDPOINT, COMMONEST = range(6)
"""The columns that `measure` fills. An attribute that is not `ALLOWED` offers no test."""


class Search(NamedTuple):
    """The settings of a search for tests, and its scratch space. Tallies and marks are zero between uses."""

    min_leaf: float
    fills_missing: bool
    tallies: np.ndarray
    marks: np.ndarray
    marked_words: np.ndarray
    present: np.ndarray
    numbers: np.ndarray
    labels: np.ndarray
    sides: np.ndarray
    logs: np.ndarray
    measures: np.ndarray


def search_of(sample: Sample, min_leaf: float, fills_missing: bool) -> Search:
    ranks = int(np.diff(sample.starts).max(initial=0)) + 1
    whole = np.arange(len(sample.classes) + 1.0)
    return Search(
        float(min_leaf),
        fills_missing,
        np.zeros(ranks * sample.class_count),
        np.zeros(ranks // 64 + 1, np.uint64),
        np.zeros(ranks // 4096 + 1, np.uint64),
        np.zeros(ranks, np.int64),
        np.zeros(sample.class_count, np.uint32),
        np.zeros(len(sample.classes), np.uint32),
        np.zeros((2, sample.class_count)),
        whole * np.log2(np.maximum(whole, 1)),
        np.zeros((len(sample.nominal), 6)),
    )


@compiled_lean
def measure(sample: Sample, rows: Rows, counts: np.ndarray, varies: np.ndarray, search: Search) -> None:
    """Fill `search.measures` for a node whose classes weigh `counts`.

    Only the attributes marked in `varies` are looked at, and one that proves constant is unmarked.
    """
    # Deep nodes hold few of the classes, so those are renumbered.
    numbers, width, total = search.numbers, 0, 0.0
    for label in range(len(counts)):
        numbers[label] = width
        width, total = width + int(counts[label] > 0), total + counts[label]
    labels = search.labels[: len(rows.index)]
    for place in range(len(labels)):
        labels[place] = numbers[sample.classes[rows.index[place]]]

    tallies = search.tallies[: len(search.present) * width].reshape(-1, width)
    search.measures[:] = 0
    for attribute in range(len(sample.nominal)):
        if not varies[attribute]:
            continue
        present = search.present[: _tally(sample.ranks[attribute], rows, labels, tallies, search)]
        result = search.measures[attribute]
        distinct = sample.distinct[sample.starts[attribute] : sample.starts[attribute + 1]]
        varies[attribute] = len(present) > 1
        if varies[attribute]:
            if search.fills_missing:
                result[COMMONEST] = distinct[_fill_missing(tallies, present) - 1]
            known = _sum_classes(tallies, present, search.sides)
            if sample.nominal[attribute]:
                _measure_branches(tallies, present, known, total, search, result)
            else:
                least = 0.1 * known / sample.class_count
                least = search.min_leaf if least < search.min_leaf + TOLERANCE else min(least, 25.0)
                _measure_cut(tallies, present, distinct, (least, known, total), search, result)
        for label in range(width):
            tallies[0, label] = 0
        for rank in present:
            for label in range(width):
                tallies[rank, label] = 0


@compiled_lean
def _tally(ranks: np.ndarray, rows: Rows, labels: np.ndarray, tallies: np.ndarray, search: Search) -> int:
    """Weigh each class at each rank, and count the ranks that occur, but for "missing".

    A bitset of bitsets lists them in order in `search.present`, so nothing is sorted at any node.
    """
    marks, marked_words, present = search.marks, search.marked_words, search.present
    index, weight = rows
    for place in range(len(index)):
        rank = np.uint32(ranks[np.uint32(index[place])])  # unsigned indices skip the check for negatives
        so_far = tallies[rank, labels[place]]
        tallies[rank, labels[place]] = so_far + weight[place]
        if so_far == 0:
            set_bit(marks, rank)
            set_bit(marked_words, rank >> 6)
    count = 0
    for group in range(len(marked_words)):
        words, marked_words[group] = marked_words[group], 0
        while words:
            word = group * 64 + lowest_bit(words)
            words &= words - ONE
            bits, marks[word] = marks[word], 0
            while bits:
                present[count] = word * 64 + lowest_bit(bits)
                count += int(present[count] > 0)
                bits &= bits - ONE
    return count


@compiled_lean
def _fill_missing(tallies: np.ndarray, present: np.ndarray) -> int:
    commonest, most = 0, 0.0
    for rank in present:
        if tallies[rank].sum() > most:
            commonest, most = rank, tallies[rank].sum()
    for label in range(tallies.shape[1]):
        tallies[commonest, label] += tallies[0, label]
    return commonest


@compiled_lean
def _sum_classes(tallies: np.ndarray, present: np.ndarray, sides: np.ndarray) -> float:
    """Put all known rows on the right side, and return their weight."""
    known = 0.0
    for label in range(tallies.shape[1]):
        weight = 0.0
        for rank in present:
            weight += tallies[rank, label]
        sides[0, label], sides[1, label] = 0, weight
        known += weight
    return known


@compiled_lean
def _n_log_n(weight: float, logs: np.ndarray) -> float:
    whole = min(max(int(weight), 0), len(logs) - 1)
    tabled = logs[np.uint64(whole)]
    return tabled if whole == weight or weight < TOLERANCE else weight * np.log2(weight)


@compiled_lean
def _information(counts: np.ndarray, row: int, width: int, weight: float, logs: np.ndarray) -> float:
    """Entropy times weight, of one row of class weights."""
    information = _n_log_n(weight, logs)
    for label in range(width):
        information -= _n_log_n(counts[row, label], logs)
    return information


@compiled_lean
def _most_saved(sides: np.ndarray, width: int, left: float, known: float) -> float:
    """A cut cannot save more information than its chi-square, in bits. That takes no logarithm."""
    scatter = 0.0
    for label in range(width):
        weight = sides[0, label] + sides[1, label]
        scatter += (sides[0, label] * known - left * weight) ** 2 / max(weight, 1e-300)
    return scatter / (max(left * (known - left), 1e-300) * np.log(2.0))


@compiled_lean
def _measure_branches(
    tallies: np.ndarray, present: np.ndarray, known: float, total: float, search: Search, result: np.ndarray
) -> None:
    width, logs = tallies.shape[1], search.logs
    after, spread, large_branches = 0.0, _n_log_n(total, logs) - _n_log_n(total - known, logs), 0
    for rank in present:
        weight = 0.0
        for label in range(width):
            weight += tallies[rank, label]
        after += _information(tallies, rank, width, weight, logs)
        spread -= _n_log_n(weight, logs)
        large_branches += int(weight > search.min_leaf - TOLERANCE)
    saved = (_information(search.sides, 1, width, known, logs) - after) * known / total
    result[ALLOWED] = large_branches >= 2
    result[EXPECTED], result[SPLIT_INFORMATION] = after / known, spread / total
    result[GAIN] = saved / known if abs(saved) >= TOLERANCE else 0.0


@compiled_lean
def _measure_cut(
    tallies: np.ndarray,
    present: np.ndarray,
    distinct: np.ndarray,
    weights: tuple[float, float, float],
    search: Search,
    result: np.ndarray,
) -> None:
    """`weights` are the least for a side, that of the known rows, and that of all rows."""
    least, known, total = weights
    width, logs, sides = tallies.shape[1], search.logs, search.sides
    before = _information(sides, 1, width, known, logs)
    left, cuts, best_saved, best_left, best_place = 0.0, 0, 0.0, 0.0, -1
    for place in range(len(present) - 1):
        rank = present[place]
        for label in range(width):
            sides[0, label] += tallies[rank, label]
            sides[1, label] -= tallies[rank, label]
            left += tallies[rank, label]
        apart = distinct[rank - 1] + 1e-5 < distinct[present[place + 1] - 1]
        if apart and min(left, known - left) > least - TOLERANCE:
            cuts += 1
            if _most_saved(sides, width, left, known) < best_saved:
                continue
            after = _information(sides, 0, width, left, logs) + _information(sides, 1, width, known - left, logs)
            if before - after > best_saved + TOLERANCE * total:
                best_saved, best_left, best_place = before - after, left, place
    if best_place < 0:
        return
    low, high = distinct[present[best_place] - 1], distinct[present[best_place + 1] - 1]
    spread = _n_log_n(total, logs) - _n_log_n(total - known, logs)
    spread -= _n_log_n(best_left, logs) + _n_log_n(known - best_left, logs)
    result[GAIN] = (best_saved - np.log2(cuts)) / total
    result[ALLOWED] = result[GAIN] >= TOLERANCE
    result[EXPECTED], result[SPLIT_INFORMATION] = (before - best_saved) / known, spread / total
    result[MIDPOINT] = low if (low + high) / 2 == high else (low + high) / 2
