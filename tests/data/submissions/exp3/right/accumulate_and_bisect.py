import bisect
import itertools
import math
from random import Random


class Policy:
    def __init__(self, problem):
        self.rng = Random(0)
        self.rate = (2 * math.log(problem.arms) / problem.horizon / problem.arms) ** 0.5
        self.probabilities = [1 / problem.arms] * problem.arms

    def choose(self, t):
        cdf = list(itertools.accumulate(self.probabilities))
        return min(bisect.bisect(cdf, self.rng.random()), len(cdf) - 1)

    def learn(self, arm, reward):
        self.probabilities[arm] *= math.exp(-self.rate * (1 - reward) / self.probabilities[arm])
        total = math.fsum(self.probabilities)
        self.probabilities = [p / total for p in self.probabilities]
