# For tools/check-protocol.
version: v2
breaking:
  # The strictest: clients are built on the generated code, so names and files are promised too.
  use: [FILE]
