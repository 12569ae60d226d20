import random
from collections import Counter, defaultdict
from functools import cache


class Policy:
    def __init__(self, problem):
        self.mdp = problem
        self.transitions = defaultdict(Counter)

    def sample_q_function(self):
        states, actions = range(self.mdp.states), range(self.mdp.actions)

        @cache
        def sample_row(state, action):
            counts = self.transitions[state, action]
            gammas = [random.gammavariate(counts[s] + 1 / len(states), 1) for s in states]
            return [gamma / sum(gammas) for gamma in gammas]

        @cache
        def compute_value(step, state):
            return 0 if step == self.mdp.length else max(compute_q(step, state, a) for a in actions)

        def compute_q(step, state, action):
            future = sum(p * compute_value(step + 1, s) for s, p in enumerate(sample_row(state, action)))
            return self.mdp.rewards[state][action] + future

        return compute_q

    def choose(self, t, state, step):
        if step == 0:
            self.q = self.sample_q_function()
        return max(range(self.mdp.actions), key=lambda action: (self.q(step, state, action), random.random()))

    def learn(self, action, reward, state, next_state):
        self.transitions[state, action][next_state] += 1
