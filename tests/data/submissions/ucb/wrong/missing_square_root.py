# Mistake: the bonus has no square root.
import math
from dataclasses import dataclass


@dataclass
class Arm:
    number: int
    pulls: int = 0
    total: float = 0


class Policy:
    def __init__(self, problem):
        self.arms = [Arm(number) for number in range(problem.arms)]

    def choose(self, t):
        if t <= len(self.arms):
            return t - 1
        return max(self.arms, key=lambda arm: (arm.total + 2 * math.log(t)) / arm.pulls).number

    def learn(self, arm, reward):
        self.arms[arm].pulls += 1
        self.arms[arm].total += reward
