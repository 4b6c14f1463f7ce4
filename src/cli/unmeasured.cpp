#include "cli/unmeasured.hpp"

#include "measure/delivery.hpp"

namespace cuquery {

void reportIfNotMeasured(Session& session, const std::string& subject, const Cell& result) {
  if (result.available()) return;
  const bool mayForce = result.reason().starts_with(leftAlone) && !session.arguments.has(option::from);
  const char* hint = mayForce ? "Wait until it is free, or give --force to measure it without a verdict." : "";
  session.report(Error(Status::unavailable, result.reason(), hint).about(subject));
}

}  // namespace cuquery
