import random


class Policy:
    def __init__(self, problem):
        self.S, self.A, self.H = problem.states, problem.actions, problem.length
        self.R = problem.rewards
        self.N = [[[0] * self.S for _ in range(self.A)] for _ in range(self.S)]

    def sample_row(self, counts):
        draws = [random.gammavariate(1 / self.S + count, 1) for count in counts]
        total = sum(draws)
        return [draw / total for draw in draws]

    def choose(self, t, state, step):
        if step == 0:
            P = [[self.sample_row(counts) for counts in rows] for rows in self.N]
            V = [0] * self.S
            self.plan = [None] * self.H
            for h in range(self.H - 1, -1, -1):
                Q = [
                    [self.R[s][a] + sum(p * v for p, v in zip(P[s][a], V)) for a in range(self.A)]
                    for s in range(self.S)
                ]
                V = [max(q) for q in Q]
                self.plan[h] = [q.index(max(q)) for q in Q]
        return self.plan[step][state]

    def learn(self, action, reward, state, next_state):
        self.N[state][action][next_state] += 1
