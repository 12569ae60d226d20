# Mistake: an exploring round leaves out the greedy arm.
import random


class Policy:
    def __init__(self, problem):
        self.epsilon = problem.parameters["epsilon"]
        self.pulls = [0] * problem.arms
        self.means = [0.0] * problem.arms

    def choose(self, t):
        if t <= len(self.pulls):
            return t - 1
        greedy = self.means.index(max(self.means))
        if random.random() < self.epsilon:
            return random.choice([arm for arm in range(len(self.pulls)) if arm != greedy])
        return greedy

    def learn(self, arm, reward):
        self.pulls[arm] += 1
        self.means[arm] += (reward - self.means[arm]) / self.pulls[arm]
