# -*- coding: utf-8 -*-
# Übung 2: UCB1
from array import array
from math import log as ln, sqrt


class Policy:
    def __init__(self, problem):
        self.μ = array("d", [0.0] * problem.arms)
        self.T = array("l", [0] * problem.arms)
        self.t = 0

    def choose(self, t):
        self.t += 1
        try:
            índices = [μ + sqrt(2 * ln(self.t) / T) for μ, T in zip(self.μ, self.T)]
        except ZeroDivisionError:
            return self.T.index(0)
        if t % 200 == 0:
            print(f"{t=:>4} μ̂={[round(μ, 2) for μ in self.μ]} max={max(índices):.3f}")
        return sorted(range(len(índices)), key=índices.__getitem__)[-1]

    def learn(self, arm, reward):
        self.T[arm] += 1
        self.μ[arm] += (reward - self.μ[arm]) / self.T[arm]
