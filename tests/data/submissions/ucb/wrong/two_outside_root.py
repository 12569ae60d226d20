# Mistake: the factor 2 is outside the square root.
from math import log, sqrt


class Policy:
    def __init__(self, problem, c=2):
        self.c = c
        self.q = dict.fromkeys(range(problem.arms), 0.0)
        self.n = dict.fromkeys(range(problem.arms), 0)

    def choose(self, t):
        return max(self.q, key=lambda a: self.q[a] + self.c * sqrt(log(t) / self.n[a]) if self.n[a] else float("inf"))

    def learn(self, arm, reward):
        self.n[arm] += 1
        self.q[arm] += (reward - self.q[arm]) / self.n[arm]
