#include "io/bytes/decoder.hpp"

#include <iconv.h>

#include <gpusssp/error.hpp>

#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

using namespace std::string_view_literals;

class Decoder final : public Stream {
 public:
  Decoder(Input source, std::string encoding)
      : source_(std::move(source)),
        encoding_(std::move(encoding)),
        state_(::iconv_open("UTF-8", encoding_.c_str())) {
    if (reinterpret_cast<std::intptr_t>(state_) == -1) {
      throw InputError(message(Option::encoding, " takes a name that `iconv -l` lists, such as ",
                               "windows-1252 or latin1, and not ", quote(encoding_)));
    }
  }
  ~Decoder() override { ::iconv_close(state_); }

  std::size_t read(std::span<char> buffer) override {
    char* out = buffer.data();
    for (std::size_t room = buffer.size(); room == buffer.size();) {
      const std::string_view bytes = source_.peek(buffer.size());
      char* in = const_cast<char*>(bytes.data());
      std::size_t left = bytes.size();
      ::iconv(state_, bytes.empty() ? nullptr : &in, &left, &out, &room);
      if (bytes.empty()) {
        break;
      }
      if (left == bytes.size() && room == buffer.size()) {
        throw InputError(message("the text is cut off or is not ", encoding_, ", at ", quote(bytes),
                                 "; name another ", Option::encoding));
      }
      source_.skip(bytes.size() - left);
    }
    return out - buffer.data();
  }

  [[nodiscard]] ReadProgress progress() const override { return source_.progress(); }

 private:
  Input source_;
  std::string encoding_;
  iconv_t state_;
};

}  // namespace

void decode(Input& input, const std::string& encoding) {
  const std::string_view mark = input.peek(4);
  if (mark.starts_with("\xEF\xBB\xBF")) {
    input.skip(3);
  } else if (mark == "\xFF\xFE\0\0"sv || mark == "\0\0\xFE\xFF"sv) {
    input = Input(std::make_unique<Decoder>(std::move(input), "UTF-32"));
  } else if (mark.starts_with("\xFF\xFE") || mark.starts_with("\xFE\xFF")) {
    input = Input(std::make_unique<Decoder>(std::move(input), "UTF-16"));
  } else if (!encoding.empty()) {
    input = Input(std::make_unique<Decoder>(std::move(input), encoding));
  }
}

}  // namespace gpusssp::detail::io
