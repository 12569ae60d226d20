#pragma once

namespace regretlab::limits {

inline constexpr int max_arm_count = 100'000;
inline constexpr int max_horizon = 1'000'000'000;
inline constexpr int max_run_count = 10'000'000;
inline constexpr int max_policy_count = 64;
inline constexpr int max_sweep_point_count = 101 * 101;
inline constexpr double max_seed = 0x1p53 - 1;
inline constexpr int max_text_length = 200;
inline constexpr int max_code_length = 50'000;

inline constexpr unsigned max_document_bytes = 25'000'000;
inline constexpr unsigned max_nesting_depth = 32;
inline constexpr unsigned max_key_count = 64;

// Limit on the estimated state size of one run of one policy.
inline constexpr double max_run_bytes = 256e6;

}  // namespace regretlab::limits
