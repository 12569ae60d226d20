# Mistake: without parentheses, the learning rate multiplies by k instead of dividing by it.
from math import exp, log, sqrt
from random import choices


class Policy:
    def __init__(self, problem):
        n, k = problem.horizon, problem.arms
        self.eta = sqrt(2 * log(k) / n * k)
        self.arms = list(range(k))
        self.L_hat = [0] * k

    def choose(self, t):
        self.w = [exp(self.eta * (min(self.L_hat) - L)) for L in self.L_hat]
        return choices(self.arms, self.w)[0]

    def learn(self, arm, reward):
        self.L_hat[arm] += (1 - reward) * sum(self.w) / self.w[arm]
