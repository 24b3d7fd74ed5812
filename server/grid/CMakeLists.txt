kakomi_library(grid PUBLIC absl::span absl::status absl::statusor absl::strings absl::str_format)
