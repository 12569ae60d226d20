import math
import random


class Policy:
    def __init__(self, problem):
        k, n = problem.arms, problem.horizon
        self.eta = math.sqrt(2 * math.log(k) / (n * k))
        self.L = [0.0] * k

    def choose(self, t):
        least = min(self.L)
        weights = [math.exp(-self.eta * (loss - least)) for loss in self.L]
        total = sum(weights)
        self.P = [weight / total for weight in weights]
        return random.choices(range(len(self.P)), self.P, k=1)[0]

    def learn(self, arm, reward):
        self.L[arm] += (1 - reward) / self.P[arm]
