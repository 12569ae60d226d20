import functools
import itertools
import math
import operator
from typing import Final, NamedTuple

EXPLORATION: Final = math.sqrt(2)


class Record(NamedTuple):
    count: int = 0
    total: float = 0.0


@functools.lru_cache(maxsize=None)
def compute_inverse_root(count: int) -> float:
    return 1 / math.sqrt(count)


def compute_index(scale: float, count: int, total: float) -> float:
    return total / count + scale * compute_inverse_root(count)


class Policy:
    def __init__(self, problem):
        self.records = [Record()] * problem.arms
        self.opening = iter(range(problem.arms))

    def choose(self, t):
        arm = next(self.opening, None)
        if arm is not None:
            return arm
        index = functools.partial(compute_index, EXPLORATION * math.sqrt(math.log(t)))
        return max(enumerate(itertools.starmap(index, self.records)), key=operator.itemgetter(1))[0]

    def learn(self, arm, reward):
        record = self.records[arm]
        self.records[arm] = record._replace(count=record.count + 1, total=record.total + reward)
