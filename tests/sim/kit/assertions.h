#pragma once

#include <absl/status/status.h>
#include <gtest/gtest.h>

#define ASSERT_OK(status) ASSERT_EQ((status), absl::OkStatus())
#define EXPECT_OK(status) EXPECT_EQ((status), absl::OkStatus())
