#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "core/catalogue/script.hpp"

namespace regretlab::testing {

// A fake interpreter that ignores the code and plays uniformly at random, unless a test sets
// `on_choose`.
class FakeInterpreter final : public Interpreter {
 public:
  FakeInterpreter() { installed = this; }

  void open(int id, const std::string& /*code*/, const std::string& setup) override {
    const Json arguments = Json::parse(setup);
    arm_counts[id] = arguments["arms"];
    plays_sets = arguments.contains("m");
  }
  void copy(int id, int source_id) override { arm_counts[id] = arm_counts.at(source_id); }
  void close(int id) override { arm_counts.erase(id); }

  double choose(int id, double round, VectorView round_input) override {
    if (on_choose) return on_choose(round, round_input);
    using enum Script::Request;
    if (!plays_sets) return std::floor(arm_counts.at(id) * Script::handle_request(uniform, 0, 0));
    for (int index = 0; index < arm_counts.at(id); ++index)
      Script::handle_request(put, index, Script::handle_request(normal, 0, 0));
    return Script::handle_request(solve, arm_counts.at(id), 0);
  }

  void learn(int /*id*/, int /*arm*/, double /*reward*/, VectorView /*observation*/) override {}
  std::string inspect(int /*id*/) override { return inspect_result; }
  std::string get_log(int id) override { return arm_counts.contains(id) ? "open" : "closed"; }

  std::map<int, double> arm_counts;  // Keyed by the id of each open script.
  std::function<double(double round, VectorView round_input)> on_choose;
  std::string inspect_result;
  bool plays_sets = false;
};

inline FakeInterpreter fake_interpreter;

}  // namespace regretlab::testing
