import math
import random
from fractions import Fraction


def compute_kl(p, q):
    if q >= 1:
        return 0 if p >= 1 else math.inf
    return sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a > 0)


def search_boundary(is_feasible, low, high, depth=20):
    if depth == 0:
        return low
    middle = (low + high) / 2
    if is_feasible(middle):
        return search_boundary(is_feasible, middle, high, depth - 1)
    return search_boundary(is_feasible, low, middle, depth - 1)


class Policy:
    def __init__(self, problem):
        self.totals = [Fraction(0)] * problem.arms
        self.counts = [0] * problem.arms

    def choose(self, t):
        untried = [arm for arm, count in enumerate(self.counts) if count == 0]
        if untried:
            return random.choice(untried)
        candidates = []
        for arm, count in enumerate(self.counts):
            mean = float(self.totals[arm] / count)
            index = search_boundary(lambda q: count * compute_kl(mean, q) <= math.log(t), mean, 1.0)
            candidates.append((index, random.random(), arm))
        return max(candidates)[-1]

    def learn(self, arm, reward):
        self.totals[arm] += Fraction(reward)
        self.counts[arm] += 1
