# Mistake: the loss is not divided by the arm's probability.
import math
import random


class Policy:
    def __init__(self, problem):
        self.eta = math.sqrt(2 * math.log(problem.arms) / (problem.horizon * problem.arms))
        self.losses = [0] * problem.arms

    def choose(self, t):
        weights = [math.exp(-self.eta * loss) for loss in self.losses]
        return random.choices(range(len(weights)), weights)[0]

    def learn(self, arm, reward):
        self.losses[arm] += 1 - reward
