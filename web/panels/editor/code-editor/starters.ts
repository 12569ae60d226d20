// Minimal working policies, in each language.
export const randomPlay = {
  javascript: `function create({ arms, random }) {
  return {
    choose(t) {
      return Math.floor(arms * random.uniform());
    },
    learn(arm, reward) {},
  };
}
`,
  python: `import random


class Policy:
    def __init__(self, problem):
        self.arms = problem.arms

    def choose(self, t):
        return random.randrange(self.arms)

    def learn(self, arm, reward):
        pass
`,
};

export const randomCosts = {
  javascript: `function create({ arms, oracle, random }) {
  return {
    choose(t) {
      return oracle(Array.from(
        { length: arms }, random.normal));
    },
    learn(action, losses) {},
  };
}
`,
  python: `import random


class Policy:
    def __init__(self, problem):
        self.problem = problem

    def choose(self, t):
        return self.problem.oracle([
            random.gauss(0, 1)
            for _ in range(self.problem.arms)])

    def learn(self, action, losses):
        pass
`,
};

export const getStarterCode = (usesOracle = false) => (usesOracle ? randomCosts : randomPlay);
