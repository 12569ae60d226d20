#include "core/catalogue/script.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/catalogue/input_error.hpp"
#include "core/catalogue/spelling.hpp"

namespace regretlab {
namespace {

constexpr std::string_view default_code = R"(function create({ arms, random }) {
  return {
    choose(t) {
      return Math.floor(arms * random.uniform());
    },
    learn(arm, reward) {},
  };
}
)";

bool is_valid_index(double value, int size) {
  return value >= 0 && value < size && value == std::trunc(value);
}

}  // namespace

std::string ScriptError::format_with_location(std::int64_t run_index, std::string_view unit,
                                              std::int64_t round) const {
  if (!has_started_)
    return (line_number_ > 0 ? "line " + std::to_string(line_number_) + ": " : "") + what();
  if (round_ > 0) round = static_cast<std::int64_t>(round_);
  return "run " + std::to_string(run_index + 1) + ", " + std::string(unit) + " " +
         std::to_string(round) +
         (line_number_ > 0 ? ", line " + std::to_string(line_number_) : "") + ": " + what();
}

Program::Program(const Json& policy, int problem_arm_count, double horizon,
                 JsonBuilder& extra_fields, const Json* structure)
    : code(JsonReader(policy).get_text("code")), arm_count(problem_arm_count) {
  Json arguments = extra_fields.set_entry("language", JsonReader(policy).get_text("language"))
                       .set_entry("arms", arm_count)
                       .set_entry("horizon", horizon)
                       .release();
  arguments["parameters"] = policy.value("parameters", Json::object());
  // For each parameter, the keys that the guest reports as misspellings of it if the code reads
  // them.
  Json misspellings = Json::object();
  for (const auto& [name, value] : arguments["parameters"].items())
    write(find_misspellings(code, name), misspellings[name]);
  arguments["misspellings"] = std::move(misspellings);
  if (structure != nullptr) arguments["structure"] = *structure;
  setup_json = arguments.dump();
}

Script::Script(const Program& program, Key run_key, Oracle oracle)
    : id_(++last_id),
      arm_count_(program.arm_count),
      rng_(run_key.child(Purpose::policy)),
      oracle_(std::move(oracle)),
      buffer_(oracle_ ? arm_count_ : 0) {
  if (Interpreter::installed == nullptr)
    throw std::runtime_error("custom code runs only in a worker");
  Interpreter::installed->open(id_, program.code, program.setup_json);
}

Script::Script(const Script& other)
    : id_(++last_id),
      arm_count_(other.arm_count_),
      rng_(other.rng_),
      oracle_(other.oracle_),
      buffer_(other.buffer_) {
  Interpreter::installed->copy(id_, other.id_);
}

Script::~Script() {
  Interpreter::installed->close(id_);
  if (running_script == this) running_script = nullptr;
}

int Script::to_arm_index(double value, bool is_in_set) const {
  if (is_valid_index(value, arm_count_)) return static_cast<int>(value);
  const char* non_finite_text = std::isnan(value) ? "NaN" : (value > 0 ? "Infinity" : "-Infinity");
  throw ScriptError(std::string("choose() returned ") + (is_in_set ? "a list with " : "") +
                    (std::isfinite(value) ? to_text(value) : non_finite_text) +
                    (is_in_set ? ", but a coordinate" : ", but an arm") +
                    " is a whole number from 0 to " + std::to_string(arm_count_ - 1));
}

int Script::choose(double round, VectorView round_input) {
  running_script = this;
  const int arm = to_arm_index(Interpreter::installed->choose(id_, round, round_input), false);
  if (auto* observer = ScriptObserver::installed)
    observer->observe_choice(id_, round, round_input, arm);
  return arm;
}

std::vector<int> Script::choose_set(double round) {
  running_script = this;
  const double coordinate_count = Interpreter::installed->choose(id_, round, {});
  if (!is_valid_index(coordinate_count, arm_count_ + 1))
    throw ScriptError("choose() returned more coordinates than there are");
  std::vector<int> coordinates(static_cast<std::size_t>(coordinate_count));
  for (std::size_t index = 0; index < coordinates.size(); ++index)
    coordinates[index] = to_arm_index(buffer_[index], true);
  return coordinates;
}

void Script::learn(int arm, double reward, VectorView observation) {
  running_script = this;
  Interpreter::installed->learn(id_, arm, reward, observation);
  if (auto* observer = ScriptObserver::installed)
    observer->observe_feedback(id_, arm, reward, observation);
}

std::string Script::inspect() const {
  Script script_copy(*this);
  running_script = &script_copy;
  return Interpreter::installed->inspect(script_copy.id_);
}

double Script::call_oracle(double cost_count) {
  const auto is_valid_cost = [](double cost) { return std::abs(cost) <= 1e100; };
  if (!oracle_ || cost_count != arm_count_ || !std::ranges::all_of(buffer_, is_valid_cost))
    return -1;
  const std::vector<int> coordinates = oracle_(buffer_);
  std::ranges::copy(coordinates, buffer_.begin());
  return static_cast<double>(coordinates.size());
}

double Script::handle_request(Request request, double a, double b) {
  const auto is_valid_shape = [](double shape) { return shape >= 1e-100 && shape <= 1e15; };
  Rng& rng = running_script->rng_;
  Vector& buffer = running_script->buffer_;
  const bool is_in_bounds = is_valid_index(a, static_cast<int>(buffer.size()));
  switch (request) {
    case Request::uniform:
      return rng.uniform();
    case Request::normal:
      return rng.normal();
    case Request::beta:
      return is_valid_shape(a) && is_valid_shape(b) ? rng.beta(a, b) : -1;
    case Request::gamma:
      return is_valid_shape(a) ? rng.gamma(a) : -1;
    case Request::put:
      if (is_in_bounds) buffer[static_cast<int>(a)] = b;
      return is_in_bounds ? 0 : -1;
    case Request::take:
      return is_in_bounds ? buffer[static_cast<int>(a)] : -1;
    case Request::solve:
      return running_script->call_oracle(a);
  }
  return -1;
}

PolicyDescriptor ScriptPolicy::describe_as(std::string_view formula, std::string_view code) {
  return {{.id = "custom",
           .title = "Your own code",
           .summary = "A policy that you write in JavaScript or Python. It runs in a sandbox, with "
                      "the same random numbers as the other policies.",
           .formulas = {{formula}}},
          {bind_field(policy, declare_choice("language", "Language", {"javascript", "python"},
                                             "The programming language of the code.")),
           bind_field(policy, {.key = "code",
                               .label = "Code",
                               .type = Type::code,
                               .default_value = code.empty() ? default_code : code,
                               .help = "Defines create() in JavaScript, or the class Policy in "
                                       "Python, with the methods choose() and learn()."}),
           bind_field(policy, {.key = "parameters",
                               .label = "Parameters",
                               .type = Type::named_numbers,
                               .default_value = Omitted{},
                               .help = "Named numbers that are passed to the code. Each gets a "
                                       "form field and can be swept."})}};
}

}  // namespace regretlab
