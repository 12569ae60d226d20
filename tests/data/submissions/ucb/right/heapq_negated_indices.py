import heapq
import math


class Policy:
    def __init__(self, problem):
        self.k = problem.arms
        self.data = [[0, 0.0] for _ in range(self.k)]

    def choose(self, t):
        heap = []
        for arm, (count, mean) in enumerate(self.data):
            index = float("inf") if count == 0 else mean + (2 * math.log(t) / count) ** 0.5
            heapq.heappush(heap, (-index, count, arm))
        *_, arm = heapq.heappop(heap)
        return arm

    def learn(self, arm, reward):
        count, mean = self.data[arm]
        self.data[arm] = [count + 1, (mean * count + reward) / (count + 1)]
