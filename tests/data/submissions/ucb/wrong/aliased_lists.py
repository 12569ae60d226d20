# Mistake: [[0, 0.0]] * k makes every arm share one record.
import math


class Policy:
    def __init__(self, problem):
        self.records = [[0, 0.0]] * problem.arms

    def choose(self, t):
        if t <= len(self.records):
            return t - 1
        scores = [total / count + math.sqrt(2 * math.log(t) / count) for count, total in self.records]
        return scores.index(max(scores))

    def learn(self, arm, reward):
        self.records[arm][0] += 1
        self.records[arm][1] += reward
