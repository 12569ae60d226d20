#pragma once

// Included only by bindings.cpp. Per-round calls bypass embind, which would double their cost.
#include <emscripten/emscripten.h>
#include <emscripten/val.h>

#include <cmath>
#include <string>

#include "core/catalogue/script.hpp"

// clang-format off
EM_JS(double, host_choose, (int id, double round, const double* input, int size), {
  return Module.interpreter.choose(id, round, size ? HEAPF64.subarray(input / 8, input / 8 + size) : undefined);
});
EM_JS(double, host_learn, (int id, int arm, double reward, const double* observation, int size), {
  return Module.interpreter.learn(id, arm, reward, size ? HEAPF64.subarray(observation / 8, observation / 8 + size) : undefined);
});
// clang-format on

extern "C" EMSCRIPTEN_KEEPALIVE inline double serve(int request, double a, double b) {
  return regretlab::Script::handle_request(static_cast<regretlab::Script::Request>(request), a, b);
}

namespace regretlab {

// Forwards each call to web/engine/interpreter/interpreter.ts, which returns undefined after an
// error.
class HostInterpreter final : public Interpreter {
 public:
  void open(int id, const std::string& code, const std::string& setup) override {
    host_.call<void>("open", id, code, setup);
  }
  void copy(int id, int source_id) override { host_.call<void>("copy", id, source_id); }
  void close(int id) override { host_.call<void>("close", id); }

  double choose(int id, double round, VectorView round_input) override {
    const double arm =
        host_choose(id, round, round_input.data(), static_cast<int>(round_input.size()));
    if (std::isnan(arm)) throw_pending_error();
    return arm;
  }

  void learn(int id, int arm, double reward, VectorView observation) override {
    if (std::isnan(
            host_learn(id, arm, reward, observation.data(), static_cast<int>(observation.size()))))
      throw_pending_error();
  }

  std::string inspect(int id) override {
    const auto text = host_.call<emscripten::val>("inspect", id);
    throw_pending_error();
    return text.as<std::string>();
  }

  std::string get_log(int id) override { return host_.call<std::string>("log", id); }

 private:
  void throw_pending_error() const {
    const emscripten::val error = host_["fault"];
    if (error.isUndefined()) return;
    throw ScriptError(error["text"].as<std::string>(), error["line"].as<int>(),
                      error["hasStarted"].as<bool>(), error["round"].as<double>());
  }

  emscripten::val host_ = emscripten::val::module_property("interpreter");
};

}  // namespace regretlab
