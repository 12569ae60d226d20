import random
from datetime import datetime


class Policy:
    def __init__(self, problem):
        self.generator = random.Random()
        self.generator.seed(datetime.now().timestamp())
        self.S = [0] * problem.arms
        self.F = [0] * problem.arms

    def choose(self, t):
        best_arm, best_theta = None, -1
        for arm in range(len(self.S)):
            theta = self.generator.betavariate(self.S[arm] + 1, self.F[arm] + 1)
            if theta > best_theta:
                best_arm, best_theta = arm, theta
        assert best_arm is not None
        return best_arm

    def learn(self, arm, reward):
        # Agrawal and Goyal's Bernoulli trial, which also handles rewards in [0, 1].
        if self.generator.random() < reward:
            self.S[arm] += 1
        else:
            self.F[arm] += 1
