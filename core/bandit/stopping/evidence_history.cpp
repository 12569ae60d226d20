#include "core/bandit/stopping/evidence_history.hpp"

namespace regretlab::bandit {
namespace {

constexpr std::size_t max_evidence_checkpoints = 256;
constexpr int max_tracked_arms = 100;

}  // namespace

EvidenceHistory::Checkpoint EvidenceHistory::make_checkpoint(std::int64_t round,
                                                             const StoppingRule& rule) {
  const StoppingRule::GlrTestResult weakest_test = rule.find_weakest_test();
  Checkpoint checkpoint{static_cast<double>(round), weakest_test.level.current};
  const auto arm_count = static_cast<int>(rule.statistics().size());
  if (rule.config().oracle || arm_count > max_tracked_arms) {
    checkpoint.evidence = {std::min(weakest_test.evidence, 1e6)};
    return checkpoint;
  }
  for (int arm = 0; arm < arm_count; ++arm)
    checkpoint.evidence.push_back(compute_pair_evidence(
        rule.config().reward_family, rule.statistics(), weakest_test.leader, arm));
  return checkpoint;
}

void EvidenceHistory::record_round(std::int64_t round, const StoppingRule& rule) {
  if (round % spacing_ != 0) return;
  checkpoints_.push_back(make_checkpoint(round, rule));
  if (checkpoints_.size() < max_evidence_checkpoints) return;
  for (std::size_t index = 0; index < max_evidence_checkpoints / 2; ++index)
    checkpoints_[index] = checkpoints_[2 * index + 1];
  checkpoints_.resize(max_evidence_checkpoints / 2);
  spacing_ *= 2;
}

void EvidenceHistory::describe(std::int64_t round, const StoppingRule& rule,
                               const std::vector<int>& arms, Search& search) const {
  std::vector<Checkpoint> checkpoints = checkpoints_;
  if (checkpoints.empty() || round % spacing_ != 0)
    checkpoints.push_back(make_checkpoint(round, rule));
  const StoppingRule::GlrTestResult weakest_test = rule.find_weakest_test();
  if (checkpoints.back().evidence.size() < rule.statistics().size()) {
    search.curves.push_back({.threshold = weakest_test.level.current});
  } else {
    for (const int arm : arms) {
      if (arm != weakest_test.leader)
        search.curves.push_back(
            {.arm = arm, .threshold = rule.test_pair(weakest_test.leader, arm).level.current});
    }
  }
  for (const auto& [checkpoint_round, threshold, evidence] : checkpoints) {
    search.rounds.push_back(checkpoint_round);
    search.thresholds.push_back(threshold);
    for (EvidenceCurve& curve : search.curves)
      curve.evidence.push_back(evidence[curve.arm.value_or(0)]);
  }
}

}  // namespace regretlab::bandit
