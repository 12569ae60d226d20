# Mistake: the divergence is not multiplied by the arm's pulls.
from math import log


def compute_kl(p, q):
    p, q = (min(max(x, 1e-9), 1 - 1e-9) for x in (p, q))
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


class Policy:
    def __init__(self, problem):
        self.n = [0] * problem.arms
        self.s = [0] * problem.arms

    def choose(self, t):
        if t <= len(self.n):
            return t - 1
        indices = []
        for n, s in zip(self.n, self.s):
            a, b = s / n, 1
            for _ in range(16):
                c = (a + b) / 2
                a, b = (c, b) if compute_kl(s / n, c) <= log(t) else (a, c)
            indices.append(a)
        return indices.index(max(indices))

    def learn(self, arm, reward):
        self.n[arm] += 1
        self.s[arm] += reward
