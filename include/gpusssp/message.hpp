#pragma once

// The library's errors and notices often say which option would help. A command line, Python and
// C++ each spell that option in their own way, so a message keeps it apart from its text.

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace gpusssp {

/// A choice that the caller can make.
enum class Option : std::uint8_t {
  // Of ReadOptions.
  format,
  directed,
  undirected,
  unweighted,
  weight_type,
  columns,
  header,
  no_header,
  labels,
  reverse_weight,
  comments,
  no_comments,
  kept_columns,
  encoding,
  decimal_mark,
  keep_na,
  profile,
  speeds,
  // Of the others.
  query_columns,
  place_columns,
  coordinates,
  max_snap,
  one_based,
  output_format,
  npy_uint64,
  partition,
  raster,
};

/// An option that a message names.
struct Remedy {
  Option option;
  /// What to set it to, with commas between the items of a list; empty if the user must choose.
  std::string value{};
};

/// Spells a remedy as a front end's users would type it.
using Wording = std::string (*)(const Remedy& remedy);

/// For C++, such as "ReadOptions::header = true".
[[nodiscard]] std::string library_wording(const Remedy& remedy);

/// Text with remedies in it.
class Message {
 public:
  Message& operator+=(std::string_view text);
  Message& operator+=(Remedy remedy);
  Message& operator+=(const Message& other);

  [[nodiscard]] std::string text(Wording wording = library_wording) const;

 private:
  std::vector<std::variant<std::string, Remedy>> parts_;
};

}  // namespace gpusssp
