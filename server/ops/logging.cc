#include "kakomi/ops/logging.h"

#include <google/protobuf/stubs/logging.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace kakomi {

absl::Status SetUpLogging(const Config& config) {
  const spdlog::level::level_enum level = spdlog::level::from_str(config.log_level);
  if (level < spdlog::level::debug || level > spdlog::level::err) {
    return absl::InvalidArgumentError("--log-level must be debug, info, warning or error");
  }
  auto logger =
      std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  logger->set_level(level);
  spdlog::set_default_logger(std::move(logger));
  // Protobuf would log each malformed message, and so let any client fill the log.
  google::protobuf::SetLogHandler(nullptr);
  return absl::OkStatus();
}

}  // namespace kakomi
