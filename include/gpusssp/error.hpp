#pragma once

#include <memory>
#include <stdexcept>

#include <gpusssp/message.hpp>

namespace gpusssp {

/// The base of every exception that the library raises itself.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  explicit Error(const Message& message)
      : std::runtime_error(message.text()), message_(std::make_shared<const Message>(message)) {}

  /// What `what()` says, for a front end that words the remedies itself.
  [[nodiscard]] Message message() const { return message_ ? *message_ : Message() += what(); }

 private:
  std::shared_ptr<const Message> message_;
};

/// A file, graph or argument is wrong, or a distance outgrows its type.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A file could not be written.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// A graph needs more memory than this process may use. The message gives both amounts.
class OutOfHostMemory : public Error {
 public:
  using Error::Error;
};

/// There is no usable GPU, or a CUDA call failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The message gives the memory needed and the memory free.
class OutOfDeviceMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The caller's stop token ended a search. The solver remains usable.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace gpusssp
