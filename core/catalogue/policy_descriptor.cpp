#include "core/catalogue/policy_descriptor.hpp"

#include <string>
#include <utility>

namespace regretlab {

Kind PolicyDescriptor::to_kind() const {
  Kind kind{.metadata = metadata};
  for (const Field& field : fields) kind.parameters.push_back(field.parameter);
  return kind;
}

void PolicyDescriptor::read_arguments(const ArgumentReader& arguments) const {
  for (const Field& field : fields) field.read_member(arguments, field.parameter, field.member);
}

PolicyDiagnostics PolicyDescriptor::get_diagnostics(std::string warning) const {
  PolicyDiagnostics diagnostics{.warning = std::move(warning)};
  for (const auto& [parameter, member, read_member, auto_member] : fields) {
    if (auto_member != nullptr && auto_member->is_resolved())
      diagnostics.resolved_parameters.push_back({parameter.key, *auto_member});
  }
  return diagnostics;
}

Parameter make_ties_parameter() {
  return declare_choice(
      "ties", "Ties", {"random", "first"},
      "How to choose among arms with equal scores: at random, or the lowest-numbered arm.");
}

}  // namespace regretlab
