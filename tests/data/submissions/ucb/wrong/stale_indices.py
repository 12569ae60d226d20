# Mistake: only the pulled arm's index is recomputed, so the others keep an old ln t.
import heapq
import math


class Policy:
    def __init__(self, problem):
        self.heap = [(-math.inf, arm, 0, 0.0) for arm in range(problem.arms)]

    def choose(self, t):
        self.t = t
        return self.heap[0][1]

    def learn(self, arm, reward):
        _, _, count, total = self.heap[0]
        count, total = count + 1, total + reward
        index = total / count + math.sqrt(2 * math.log(self.t + 1) / count)
        heapq.heapreplace(self.heap, (-index, arm, count, total))
