# Mistake: it estimates rewards, not losses.
import math
import random


class Policy:
    def __init__(self, problem):
        self.k = problem.arms
        self.eta = math.sqrt(2 * math.log(self.k) / (problem.horizon * self.k))
        self.gains = [0.0] * self.k

    def choose(self, t):
        w = [math.exp(self.eta * (gain - max(self.gains))) for gain in self.gains]
        self.p = [x / sum(w) for x in w]
        return random.choices(range(self.k), weights=self.p).pop()

    def learn(self, arm, reward):
        self.gains[arm] += reward / self.p[arm]
