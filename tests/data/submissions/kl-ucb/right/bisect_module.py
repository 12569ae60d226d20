from bisect import bisect_right
from math import log

RESOLUTION = 2**16


def xlogy(x, y):
    return x * log(y) if x else 0.0


def compute_kl(p, q):
    return xlogy(p, p / q) + xlogy(1 - p, (1 - p) / (1 - q))


def find_upper_bound(mean, budget):
    start = min(int(mean * RESOLUTION) + 1, RESOLUTION)
    end = bisect_right(range(RESOLUTION), budget, lo=start, key=lambda i: compute_kl(mean, i / RESOLUTION))
    return end / RESOLUTION


class Policy:
    def __init__(self, problem):
        self.stats = [(0, 0.0)] * problem.arms

    def choose(self, t):
        indices = [find_upper_bound(total / n, log(t) / n) if n else 2 for n, total in self.stats]
        return indices.index(max(indices))

    def learn(self, arm, reward):
        n, total = self.stats[arm]
        self.stats[arm] = n + 1, total + reward
