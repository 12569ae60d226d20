import math
class Policy:
	def __init__(self, problem):
		self.numArms = problem.arms
		self.timesPulled = [0]*self.numArms
		self.totalReward = [0]*self.numArms

	def choose(self, t):
		if (t <= self.numArms):
			return self.numArms - t
		bestArm = -1
		bestValue = -999999
		i = 0
		while (i < self.numArms):
			value = self.totalReward[i]/self.timesPulled[i] + math.pow(2*math.log(t, math.e)/self.timesPulled[i], 0.5)
			if (value >= bestValue):
				bestValue = value
				bestArm = i
			i = i + 1
		return bestArm

	def learn(self, arm, reward):
		self.timesPulled[arm] += 1
		self.totalReward[arm] += reward
