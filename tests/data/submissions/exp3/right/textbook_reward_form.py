# Lattimore and Szepesvari's form: every arm gains 1, less its estimated loss.
import random
from math import e, log, sqrt


class Policy:
    def __init__(self, problem):
        self.k = problem.arms
        self.eta = sqrt(2 * log(self.k) / (problem.horizon * self.k))
        self.S = {i: 0 for i in range(self.k)}

    def get_distribution(self):
        top = max(self.S.values())
        w = {i: e ** (self.eta * (s - top)) for i, s in self.S.items()}
        return {i: w[i] / sum(w.values()) for i in w}

    def choose(self, t):
        u = random.random()
        for i, p in self.get_distribution().items():
            u -= p
            if u < 0:
                break
        return i

    def learn(self, arm, reward):
        P = self.get_distribution()
        for i in self.S:
            self.S[i] += 1 - (i == arm) * (1 - reward) / P[i]
