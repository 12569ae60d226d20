# Mistake: it plans with the posterior mean, and draws nothing.
class Policy:
    def __init__(self, problem):
        self.p = problem
        self.counts = {
            (s, a): [1 / problem.states] * problem.states for s in range(problem.states) for a in range(problem.actions)
        }

    def choose(self, t, state, step):
        if step == 0:
            values, self.plan = [0] * self.p.states, []
            for _ in range(self.p.length):
                q = [list(row) for row in self.p.rewards]
                for (s, a), counts in self.counts.items():
                    q[s][a] += sum(c * v for c, v in zip(counts, values)) / sum(counts)
                values = list(map(max, q))
                self.plan.insert(0, [row.index(max(row)) for row in q])
        return self.plan[step][state]

    def learn(self, action, reward, state, next_state):
        self.counts[state, action][next_state] += 1
