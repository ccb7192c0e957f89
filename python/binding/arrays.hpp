#pragma once

#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace gpusssp::python {

namespace nb = nanobind;

/// Host or device memory of any element type. Bind these with `noconvert()`, or results could be
/// written to a temporary copy.
using InputArray = nb::ndarray<nb::ro, nb::c_contig>;
using OutputArray = nb::ndarray<nb::c_contig>;

/// What stands for `T` in an array: for an enumeration, its integer.
template <class T>
using Element =
    std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;

/// An unsigned `T` also takes its signed twin, as the Python layer has ruled out negative values,
/// and bytes take a mask.
template <class T, class Array>
[[nodiscard]] bool holds(const Array& array) {
  if constexpr (std::is_integral_v<T>) {
    if (array.dtype() == nb::dtype<std::make_signed_t<T>>() ||
        (sizeof(T) == 1 && array.dtype() == nb::dtype<bool>())) {
      return true;
    }
  }
  return array.dtype() == nb::dtype<T>();
}

/// Empty for `None`.
template <class T, class Array>
[[nodiscard]] std::span<T> elements(const Array& array) {
  if (array.is_valid() && !holds<Element<std::remove_const_t<T>>>(array)) {
    throw nb::type_error("an array has the wrong element type");
  }
  return {static_cast<T*>(array.data()), array.size()};
}

/// A NumPy array that shares `values`, and keeps their owner alive.
template <class T>
[[nodiscard]] nb::object to_numpy(std::span<const T> values, nb::handle owner) {
  return nb::ndarray<nb::numpy, const T, nb::ndim<1>>(values.data(), {values.size()}, owner).cast();
}

/// A NumPy array that takes over `values`.
template <class T>
[[nodiscard]] nb::object move_to_numpy(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      owned.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>* const array = owned.release();
  return nb::ndarray<nb::numpy, Element<T>, nb::ndim<1>>(array->data(), {array->size()}, owner)
      .cast();
}

/// One member of each row.
template <class Row, class T>
[[nodiscard]] nb::object member_to_numpy(const std::vector<Row>& rows, T Row::* member) {
  std::vector<T> values;
  values.reserve(rows.size());
  for (const Row& row : rows) {
    values.push_back(row.*member);
  }
  return move_to_numpy(std::move(values));
}

}  // namespace gpusssp::python
