from collections import Counter
from math import log, sqrt


class Policy:
    def __init__(self, problem):
        self.arms = range(problem.arms)
        self.pulls = Counter()
        self.rewards = Counter()

    def choose(self, t):
        if unplayed := [arm for arm in self.arms if arm not in self.pulls]:
            return unplayed[0]
        n = self.pulls.total()  # t - 1, as in Auer et al.
        ucb = Counter({arm: self.rewards[arm] / count + sqrt(2 * log(n) / count) for arm, count in self.pulls.items()})
        return ucb.most_common(1)[0][0]

    def learn(self, arm, reward):
        self.pulls.update([arm])
        self.rewards[arm] += reward
