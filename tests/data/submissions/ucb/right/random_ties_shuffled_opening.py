import math
import random


class Policy:
    def __init__(self, problem):
        self.order = list(range(problem.arms))
        random.shuffle(self.order)
        self.rewards = [[] for _ in self.order]

    def choose(self, t):
        if t <= len(self.order):
            return self.order[t - 1]
        bounds = [math.fsum(r) / len(r) + math.sqrt(2 * math.log(t) / len(r)) for r in self.rewards]
        best = max(bounds)
        return random.choice([arm for arm, bound in enumerate(bounds) if math.isclose(bound, best)])

    def learn(self, arm, reward):
        self.rewards[arm].append(reward)
