# Mistake: 0 ln 0 is not handled, so a mean of 0 raises ValueError.
import math


class Policy:
    def __init__(self, problem):
        self.history = [[] for _ in range(problem.arms)]

    def choose(self, t):
        if t <= len(self.history):
            return t - 1
        indices = []
        for rewards in self.history:
            p = sum(rewards) / len(rewards)
            low, high = p, 1
            for _ in range(15):
                q = (low + high) / 2
                kl = p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))
                if len(rewards) * kl <= math.log(t):
                    low = q
                else:
                    high = q
            indices.append(low)
        return indices.index(max(indices))

    def learn(self, arm, reward):
        self.history[arm].append(reward)
