# Mistake: randrange(0, k - 1) excludes the last arm from exploration.
import random


class Policy:
    def __init__(self, problem):
        self.k = problem.arms
        self.epsilon = problem.parameters["epsilon"]
        self.counts = [0 for _ in range(self.k)]
        self.sums = [0 for _ in range(self.k)]

    def choose(self, t):
        if min(self.counts) == 0:
            return self.counts.index(0)
        if random.random() < self.epsilon:
            return random.randrange(0, self.k - 1)
        averages = list(map(lambda s, n: s / n, self.sums, self.counts))
        return averages.index(max(averages))

    def learn(self, arm, reward):
        self.counts[arm] = self.counts[arm] + 1
        self.sums[arm] = self.sums[arm] + reward
