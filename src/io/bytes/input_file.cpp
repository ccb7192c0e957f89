#include "io/bytes/input_file.hpp"

#include <fcntl.h>

#include <utility>

#include "io/bytes/archive.hpp"
#include "io/bytes/decompressor.hpp"

namespace gpusssp::detail::io {

InputFile InputFile::open(const std::filesystem::path& path, const std::stop_token& stop) {
  Descriptor descriptor(path == "-" ? ::dup(STDIN_FILENO)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor.is_open()) {
    throw InputError(last_error());
  }
  InputFile file{Input(std::move(descriptor))};
  // An archive can be made to contain itself.
  constexpr int most_layers = 8;
  for (int layer = 0; layer < most_layers; ++layer) {
    if (std::optional member = unpack(file.input, stop)) {
      file.member = std::move(member);
    } else if (!decompress(file.input)) {
      return file;
    }
  }
  throw InputError("the data is packed too many times over; unpack it");
}

}  // namespace gpusssp::detail::io
