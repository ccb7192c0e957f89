#pragma once

#include <span>
#include <type_traits>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace gpusssp::python {

namespace nb = nanobind;

/// Host or device memory of any element type. Bind these with `noconvert()`, or results could be
/// written to a temporary copy.
using InputArray = nb::ndarray<nb::ro, nb::c_contig>;
using OutputArray = nb::ndarray<nb::c_contig>;

/// An unsigned `T` also takes its signed twin; the Python layer has ruled out negative values.
template <class T, class Array>
[[nodiscard]] bool holds(const Array& array) {
  if constexpr (std::is_integral_v<T>) {
    if (array.dtype() == nb::dtype<std::make_signed_t<T>>()) {
      return true;
    }
  }
  return array.dtype() == nb::dtype<T>();
}

/// Empty for `None`.
template <class T, class Array>
[[nodiscard]] std::span<T> elements(const Array& array) {
  if (array.is_valid() && !holds<std::remove_const_t<T>>(array)) {
    throw nb::type_error("an array has the wrong element type");
  }
  return {static_cast<T*>(array.data()), array.size()};
}

/// A NumPy array that shares `values`, and keeps their owner alive.
template <class T>
[[nodiscard]] nb::object to_numpy(std::span<const T> values, nb::handle owner) {
  return nb::ndarray<nb::numpy, const T, nb::ndim<1>>(values.data(), {values.size()}, owner).cast();
}

}  // namespace gpusssp::python
