#pragma once

#include <stdexcept>

namespace kmeans {

/// Bad input or a failure, with a message for the user. Other ranks may know nothing of it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error that every rank throws at the same point, so all can stop in good order.
class SharedError : public Error {
 public:
  using Error::Error;
};

}  // namespace kmeans
