# Mistake: the logarithm has base 10.
import math


class Policy:
    def __init__(self, problem):
        self.N = [0] * problem.arms
        self.R = [0] * problem.arms

    def choose(self, t):
        if 0 in self.N:
            return self.N.index(0)
        ucb = [r / n + math.sqrt(2 * math.log10(t) / n) for r, n in zip(self.R, self.N)]
        return ucb.index(max(ucb))

    def learn(self, arm, reward):
        self.N[arm] += 1
        self.R[arm] += reward
