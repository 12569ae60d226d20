import random
import time
from collections import deque


class Policy:
    def __init__(self, problem):
        self.rng = random.Random(int(time.time()))
        self.epsilon = problem.parameters["epsilon"]
        self.untried = deque(self.rng.sample(range(problem.arms), problem.arms))
        self.table = [dict(arm=arm, pulls=0, total=0.0) for arm in range(problem.arms)]

    def choose(self, t):
        if self.untried:
            return self.untried.popleft()
        if self.rng.random() <= self.epsilon:
            return self.rng.choice(self.table)["arm"]
        ranked = sorted(self.table, key=lambda row: row["total"] / row["pulls"], reverse=True)
        return ranked[0]["arm"]

    def learn(self, arm, reward):
        row = self.table[arm]
        row["pulls"] += 1
        row["total"] += reward
