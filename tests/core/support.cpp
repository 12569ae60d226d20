#include "tests/core/support.hpp"

#include <cctype>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "core/catalogue/input_error.hpp"
#include "core/experiment/checkpoints.hpp"
#include "core/experiment/execution/chunk.hpp"
#include "core/experiment/execution/replay.hpp"
#include "tests/core/fake_interpreter.hpp"  // Installs a global FakeInterpreter.

namespace regretlab::testing {

Json read_data(const std::filesystem::path& data_path) {
  std::ostringstream text;
  text << std::ifstream(TEST_DATA / data_path).rdbuf();
  return Json::parse(text.str());
}

std::vector<Json> find_references(const std::string& prefix) {
  static const Json entries = read_data("randomised-exploration.json");
  std::vector<Json> matches;
  for (const Json& entry : entries) {
    if (entry["name"].get<std::string>().starts_with(prefix)) matches.push_back(entry);
  }
  if (matches.empty()) throw std::runtime_error("no reference value is named " + prefix);
  return matches;
}

Json get_reference_value(const std::string& name) { return find_references(name).front()["value"]; }

std::vector<double> parse_numbers(const std::string& text) {
  std::vector<double> numbers;
  for (std::size_t position = 0; position < text.size(); ++position) {
    if (std::isdigit(static_cast<unsigned char>(text[position])) == 0) continue;
    std::size_t length = 0;
    numbers.push_back(std::stod(text.substr(position), &length));
    position += length;
  }
  return numbers;
}

Experiment make_experiment(const std::string& environment, const std::string& policy,
                           std::int64_t horizon, std::int64_t run_count) {
  return read_experiment(R"({"environment": )" + environment + R"(, "policies": [)" + policy +
                         R"(], "horizon": )" + std::to_string(horizon) + R"(, "runs": )" +
                         std::to_string(run_count) + "}");
}

Estimate estimate_final_value(const Experiment& experiment, int measure_index) {
  Chunk chunk(experiment, 0, 0, experiment.run_count);
  while (chunk.advance(1000) < 1) {
  }
  const std::size_t cell_index =
      (measure_index + 1) * compute_checkpoints(experiment.horizon).size() - 1;
  return {.mean = chunk.get_summary().get_means()[cell_index],
          .standard_error = chunk.get_summary().get_standard_errors()[cell_index]};
}

Json get_frame(const Experiment& experiment, std::int64_t round, std::int64_t run_index) {
  Replay replay(experiment, 0, run_index);
  while (replay.seek(round, 1000) < 1) {
  }
  return replay.get_frame();
}

std::string get_validation_error(const std::string& document) {
  try {
    read_experiment(document);
    return "accepted";
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace regretlab::testing
