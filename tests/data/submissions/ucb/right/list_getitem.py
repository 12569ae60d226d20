import math


class Policy:
    def __init__(self, problem):
        self.arm_count = problem.arms
        self.counts = [0] * problem.arms
        self.sums = [0.0] * problem.arms

    def choose(self, t):
        if t <= self.arm_count:
            return t - 1
        scores = [self.sums[arm] / self.counts[arm] + math.sqrt(2 * math.log(t) / self.counts[arm])
                  for arm in range(self.arm_count)]
        return max(range(self.arm_count), key=scores.__getitem__)

    def learn(self, arm, reward):
        self.counts[arm] += 1
        self.sums[arm] += reward
