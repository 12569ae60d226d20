#pragma once

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/bandit/learners/learners.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/catalogue/policy_list.hpp"

namespace regretlab::bandit {

// There are two ways to write a policy's make(): pass a formula to make_index_policy() (index.hpp),
// or pass a Learner to make_learner_batch() (learners.hpp).
using Policies = PolicyList<GroundTruth, LearnerBatch>;
using PolicyKind = Policies::Registration;

}  // namespace regretlab::bandit
