# Mistake: the arm is drawn in proportion to the samples, instead of being their argmax.
import random


class Policy:
    def __init__(self, problem):
        self.posterior = [(1, 1)] * problem.arms

    def choose(self, t):
        samples = [random.betavariate(a, b) for a, b in self.posterior]
        return random.choices(range(len(samples)), samples)[0]

    def learn(self, arm, reward):
        a, b = self.posterior[arm]
        self.posterior[arm] = (a + 1, b) if reward else (a, b + 1)
