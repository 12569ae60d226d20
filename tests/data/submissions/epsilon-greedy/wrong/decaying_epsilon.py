# Mistake: epsilon decays by 1% in each round, where the exercise keeps it constant.
import random


class Policy:
    def __init__(self, problem):
        self.epsilon = problem.parameters["epsilon"]
        self.estimates = {arm: [0, 0.0] for arm in range(problem.arms)}

    def choose(self, t):
        if t <= len(self.estimates):
            return t - 1
        self.epsilon *= 0.99
        if random.random() < self.epsilon:
            return random.choice(list(self.estimates))
        return max(self.estimates.items(), key=lambda item: item[1][1])[0]

    def learn(self, arm, reward):
        estimate = self.estimates[arm]
        estimate[0] += 1
        estimate[1] += (reward - estimate[1]) / estimate[0]
