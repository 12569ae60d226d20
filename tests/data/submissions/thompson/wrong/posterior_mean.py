# Mistake: it plays the highest posterior mean, and draws nothing.
from random import betavariate

class Policy:
    def __init__(self, problem):
        self.stats = {arm: {"wins": 0, "losses": 0} for arm in range(problem.arms)}

    def choose(self, t):
        theta = {arm: (1 + s["wins"]) / (2 + s["wins"] + s["losses"]) for arm, s in self.stats.items()}
        return max(theta, key=theta.get)

    def learn(self, arm, reward):
        if reward == 1:
            self.stats[arm]["wins"] += 1
        else:
            self.stats[arm]["losses"] += 1
