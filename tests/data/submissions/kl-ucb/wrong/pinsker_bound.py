# Mistake: the divergence is replaced by Pinsker's bound, 2 (p - q)^2.
import math


class Policy:
    def __init__(self, problem):
        self.stats = [{"n": 0, "sum": 0} for _ in range(problem.arms)]

    def choose(self, t):
        if t <= len(self.stats):
            return t - 1
        bounds = [s["sum"] / s["n"] + math.sqrt(math.log(t) / (2 * s["n"])) for s in self.stats]
        return bounds.index(max(bounds))

    def learn(self, arm, reward):
        self.stats[arm]["n"] += 1
        self.stats[arm]["sum"] += reward
