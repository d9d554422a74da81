#pragma once

#include <csetjmp>
#include <cstdio>
#include <string>

#include "kmeans/error.hpp"

namespace kmeans {

/// Turns the failures of libpng and libjpeg, whose handlers must not return, into exceptions.
/// Throwing from the handler would unwind through C.
class ErrorJump {
 public:
  /// `context` begins the message.
  explicit ErrorJump(const char* context) : context_(context) {}

  /// A failure skips the rest of `calls`, so no destructor may be pending at a library call.
  template <class Calls>
  void guard(Calls calls) {
    if (setjmp(target_) != 0) throw Error(std::string(context_) + " (" + reason_ + ")");
    calls();
  }

  [[noreturn]] void fail(const char* reason) {
    std::snprintf(reason_, sizeof reason_, "%s", reason);
    std::longjmp(target_, 1);
  }

 private:
  const char* context_;
  char reason_[256] = {};
  std::jmp_buf target_ = {};
};

}  // namespace kmeans
