import math
import random
from functools import reduce


def add_logarithms(a, b):
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))


class Policy:
    def __init__(self, problem):
        self.eta = math.sqrt(2 * math.log(problem.arms) / (problem.arms * problem.horizon))
        self.logits = [0.0] * problem.arms

    def choose(self, t):
        perturbed = [logit - math.log(random.expovariate(1)) for logit in self.logits]
        return perturbed.index(max(perturbed))

    def learn(self, arm, reward):
        probability = math.exp(self.logits[arm] - reduce(add_logarithms, self.logits))
        self.logits[arm] -= self.eta * (1 - reward) / probability
