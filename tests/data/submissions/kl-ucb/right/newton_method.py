import math
import sys


def solve_index(p: float, level: float) -> float:
    """Newton's method from above, where the convex divergence makes it monotone."""
    if p >= 1:
        return 1.0
    if p <= 0:
        return -math.expm1(-level)
    entropy = -p * math.log(p) - (1 - p) * math.log1p(-p)
    q = 1 - math.exp(-(level + entropy) / (1 - p))
    if q > 1 - 10 * sys.float_info.epsilon:
        return q
    for _ in range(50):
        excess = -entropy - p * math.log(q) - (1 - p) * math.log1p(-q) - level
        if excess < 1e-9:
            break
        q -= excess * q * (1 - q) / (q - p)
    return q


class Policy:
    def __init__(self, problem):
        self.n = [0] * problem.arms
        self.mean = [0.0] * problem.arms

    def choose(self, t):
        if 0 in self.n:
            return self.n.index(0)
        return max((solve_index(p, math.log(t) / n), arm) for arm, (p, n) in enumerate(zip(self.mean, self.n)))[1]

    def learn(self, arm, reward):
        self.n[arm] += 1
        self.mean[arm] += (reward - self.mean[arm]) / self.n[arm]
