#pragma once

// Custom-code policies. The core does not execute code itself: it calls an external interpreter.
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/catalogue/family.hpp"
#include "core/catalogue/json_access.hpp"
#include "core/catalogue/policy_list.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab {

// An error in custom code.
class ScriptError : public std::runtime_error {
 public:
  // `line_number` is 0 if unknown. `has_started` is false for a parse error, which has no round. A
  // positive `round` gives the round of an error that is detected later.
  explicit ScriptError(const std::string& message, int line_number = 0, bool has_started = true,
                       double round = 0)
      : std::runtime_error(message),
        line_number_(line_number),
        has_started_(has_started),
        round_(round) {}

  // Returns "run 3, round 17, line 4: ...". `run_index` counts from 0, and `unit` is the scenario's
  // horizon unit.
  std::string format_with_location(std::int64_t run_index, std::string_view unit,
                                   std::int64_t round) const;

 private:
  int line_number_;
  bool has_started_;
  double round_;
};

// Holds each script's state under an id. A call that runs code may throw ScriptError.
class Interpreter {
 public:
  virtual ~Interpreter() = default;

  // `code` first runs in choose(). `setup` is JSON with the language and the argument of create().
  virtual void open(int id, const std::string& code, const std::string& setup) = 0;
  virtual void copy(int id, int source_id) = 0;
  virtual void close(int id) = 0;
  // `round_input` is the round's actions, context, or state and step; empty if unchanged.
  virtual double choose(int id, double round, VectorView round_input) = 0;
  // `observation` is the next state, or the losses of a set of coordinates.
  virtual void learn(int id, int arm, double reward, VectorView observation) = 0;
  // Returns JSON; empty if the code has no inspect().
  virtual std::string inspect(int id) = 0;
  // Returns the script's printed output.
  virtual std::string get_log(int id) = 0;

  // Null if custom code is not allowed to run.
  static inline Interpreter* installed = nullptr;
};

// Receives each script's choices and feedback, with the same arguments as Interpreter.
class ScriptObserver {
 public:
  virtual ~ScriptObserver() = default;
  virtual void observe_choice(int script_id, double round, VectorView round_input, int arm) = 0;
  virtual void observe_feedback(int script_id, int arm, double reward, VectorView observation) = 0;

  // Null except while a chunk runs a decision test.
  static inline ScriptObserver* installed = nullptr;
};

// A validated policy's source code and its set-up data.
struct Program {
  // The keys of `extra_fields` are moved into the argument of create().
  Program(const Json& policy, int problem_arm_count, double horizon, JsonBuilder& extra_fields,
          const Json* structure = nullptr);

  std::string code;
  std::string setup_json;
  int arm_count;
};

// One run of a program, with its own random stream. A copy continues independently.
class Script {
 public:
  // Calls that running code can make: a random draw, or an operation on its numeric buffer.
  enum class Request : std::uint8_t { uniform, normal, beta, gamma, put, take, solve };
  using RequestName = Choice<"uniform", "normal", "beta", "gamma", "put", "take", "solve">;
  // Maps a cost for each coordinate to the minimum-cost set of coordinates.
  using Oracle = std::function<std::vector<int>(VectorView costs)>;

  Script(const Program& program, Key run_key, Oracle oracle = {});
  Script(const Script& other);
  Script& operator=(const Script&) = delete;
  ~Script();

  int choose(double round, VectorView round_input = {});
  // For code that has an oracle. The code writes its arms to the buffer and returns their count.
  std::vector<int> choose_set(double round);
  void learn(int arm, double reward, VectorView observation = {});
  // Calls inspect() on a copy, so that the script's state is unchanged.
  std::string inspect() const;

  int arm_count() const { return arm_count_; }

  // Called by the interpreter for the running script. Returns -1 for invalid arguments.
  static double handle_request(Request request, double a, double b);

  // The id that the next script will have.
  static int get_next_id() { return last_id + 1; }

 private:
  int to_arm_index(double value, bool is_in_set) const;
  double call_oracle(double cost_count);

  static inline int last_id = 0;
  static inline Script* running_script = nullptr;

  int id_;
  int arm_count_;
  Rng rng_;
  Oracle oracle_;
  Vector buffer_;
};

// Base class of every family's `custom` policy.
struct ScriptPolicy : PolicyDefaults {
  std::shared_ptr<const Json> policy;

  // `formula` is TeX. If `code` is empty, the default code plays uniformly at random.
  PolicyDescriptor describe_as(std::string_view formula, std::string_view code = {});

  // The interpreter's memory and per-round cost.
  static PolicyCost estimate_cost(const auto& /*problem*/) {
    return {.bytes = 2e6, .relative_cost = 200, .is_script = true};
  }
};

}  // namespace regretlab
