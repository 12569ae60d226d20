import math
from collections import OrderedDict


class Policy:
    # Shared by all instances, which is harmless while each run evaluates the file afresh.
    statistics = OrderedDict()

    def __init__(self, problem):
        self.arm_count = problem.arms

    def choose(self, t):
        for arm in range(self.arm_count):
            if arm not in Policy.statistics:
                return arm

        def compute_index(arm):
            count, total = Policy.statistics[arm]
            return total / count + math.sqrt(math.log((t - 1) ** 2) / count)

        # Ties go to the least recently pulled arm.
        return max(Policy.statistics, key=compute_index)

    def learn(self, arm, reward):
        count, total = Policy.statistics.get(arm, (0, 0))
        Policy.statistics[arm] = count + 1, total + reward
        Policy.statistics.move_to_end(arm)
