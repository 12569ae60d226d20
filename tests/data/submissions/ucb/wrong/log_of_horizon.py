# Mistake: the logarithm is of the horizon, not of the round.
import math


class Policy:
    def __init__(self, problem):
        self.numerator = 2 * math.log(problem.horizon)
        self.indices = [math.inf] * problem.arms
        self.counts = [0] * problem.arms
        self.sums = [0.0] * problem.arms

    def choose(self, t):
        return self.indices.index(max(self.indices))

    def learn(self, arm, reward):
        self.counts[arm] += 1
        self.sums[arm] += reward
        self.indices[arm] = self.sums[arm] / self.counts[arm] + math.sqrt(self.numerator / self.counts[arm])
