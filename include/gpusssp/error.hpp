#pragma once

#include <stdexcept>

namespace gpusssp {

/// The base of every exception that the library raises itself.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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
