#pragma once

#include "io/bytes/input.hpp"

namespace gpusssp::detail::io {

/// If `input` starts as gzip, bzip2, xz or zstd does, replaces it with its decompressed bytes and
/// returns true. Reading those throws InputError where the data is cut off or fails its checksum.
bool decompress(Input& input);

}  // namespace gpusssp::detail::io
