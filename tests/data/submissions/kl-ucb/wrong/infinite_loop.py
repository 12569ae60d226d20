# Mistake: the bisection tests hi >= lo, which never becomes false.
import math
EPS = 1e-15

def kl(p, q):
    p = min(max(p, EPS), 1 - EPS)
    q = min(max(q, EPS), 1 - EPS)
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))

def upper(mean, n, t, tol=1e-6):
    lo, hi = mean, 1.0
    while hi >= lo:
        mid = (lo + hi) / 2
        if n * kl(mean, mid) <= math.log(t):
            lo = mid
        else:
            hi = mid
    return lo

class Policy:
    def __init__(self, problem):
        self.K = problem.arms
        self.N = [0 for _ in range(self.K)]
        self.S = [0.0 for _ in range(self.K)]
    def choose(self, t):
        if 0 in self.N:
            return self.N.index(0)
        return max(range(self.K), key=lambda a: upper(self.S[a] / self.N[a], self.N[a], t))
    def learn(self, arm, reward):
        self.N[arm] += 1
        self.S[arm] += reward
