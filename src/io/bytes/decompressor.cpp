// A compressed file is any number of members, perhaps padded with zeros. Each format's own library
// decodes one member and checks it. libarchive would do all four, but ignores gzip's checksums and
// takes a damaged later member for the end of the file.

#include "io/bytes/decompressor.hpp"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t step_bytes = std::size_t{1} << 16;

enum class Outcome : std::uint8_t { goes_on, ended, damaged };

/// One call of a decoder: what became of the member, and what is left of the two buffers.
struct Step {
  Outcome outcome;
  std::size_t input_left;
  std::size_t output_left;
};

Outcome outcome_of(bool goes_on, bool ended) {
  if (ended) {
    return Outcome::ended;
  }
  return goes_on ? Outcome::goes_on : Outcome::damaged;
}

void require_memory(bool is_granted) {
  if (!is_granted) {
    throw std::bad_alloc();
  }
}

/// The libraries keep their state's address.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() = default;
};

class Gzip : Pinned {
 public:
  static constexpr std::string_view name = "gzip";
  static bool starts(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

  Gzip() { require_memory(inflateInit2(&state_, MAX_WBITS + 16) == Z_OK); }
  ~Gzip() { inflateEnd(&state_); }

  Step step(std::string_view input, std::span<char> output) {
    state_.next_in = reinterpret_cast<const Bytef*>(input.data());
    state_.avail_in = static_cast<uInt>(input.size());
    state_.next_out = reinterpret_cast<Bytef*>(output.data());
    state_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&state_, Z_NO_FLUSH);
    require_memory(status != Z_MEM_ERROR);
    return {outcome_of(status == Z_OK || status == Z_BUF_ERROR, status == Z_STREAM_END),
            state_.avail_in, state_.avail_out};
  }

 private:
  z_stream state_{};
};

class Bzip2 : Pinned {
 public:
  static constexpr std::string_view name = "bzip2";
  /// Its three letters alone could start a label.
  static bool starts(std::string_view bytes) {
    return bytes.starts_with("BZh") && bytes.size() > 4 &&
           (bytes.substr(4).starts_with("1AY&SY") || bytes[4] == '\x17');
  }

  Bzip2() { require_memory(BZ2_bzDecompressInit(&state_, 0, 0) == BZ_OK); }
  ~Bzip2() { BZ2_bzDecompressEnd(&state_); }

  Step step(std::string_view input, std::span<char> output) {
    state_.next_in = const_cast<char*>(input.data());
    state_.avail_in = static_cast<unsigned>(input.size());
    state_.next_out = output.data();
    state_.avail_out = static_cast<unsigned>(output.size());
    const int status = BZ2_bzDecompress(&state_);
    require_memory(status != BZ_MEM_ERROR);
    return {outcome_of(status == BZ_OK, status == BZ_STREAM_END), state_.avail_in,
            state_.avail_out};
  }

 private:
  bz_stream state_{};
};

class Xz : Pinned {
 public:
  static constexpr std::string_view name = "xz";
  static bool starts(std::string_view bytes) { return bytes.starts_with("\xfd\x37zXZ"); }

  Xz() { require_memory(lzma_stream_decoder(&state_, UINT64_MAX, 0) == LZMA_OK); }
  ~Xz() { lzma_end(&state_); }

  Step step(std::string_view input, std::span<char> output) {
    state_.next_in = reinterpret_cast<const std::uint8_t*>(input.data());
    state_.avail_in = input.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(output.data());
    state_.avail_out = output.size();
    const lzma_ret status = lzma_code(&state_, LZMA_RUN);
    require_memory(status != LZMA_MEM_ERROR);
    return {outcome_of(status == LZMA_OK || status == LZMA_BUF_ERROR, status == LZMA_STREAM_END),
            state_.avail_in, state_.avail_out};
  }

 private:
  lzma_stream state_{};
};

class Zstd : Pinned {
 public:
  static constexpr std::string_view name = "zstd";
  /// `pzstd` opens with a frame that is to be skipped.
  static bool starts(std::string_view bytes) {
    return bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with("\x50\x2a\x4d\x18");
  }

  Zstd() {
    require_memory(state_ != nullptr);
    ZSTD_DCtx_setParameter(state_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~Zstd() { ZSTD_freeDCtx(state_); }

  Step step(std::string_view input, std::span<char> output) {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(state_, &to, &from);
    return {outcome_of(ZSTD_isError(status) == 0, status == 0), from.size - from.pos,
            to.size - to.pos};
  }

 private:
  ZSTD_DCtx* state_ = ZSTD_createDCtx();
};

template <class Decoder>
class Decompressor final : public Stream {
 public:
  explicit Decompressor(Input source) : source_(std::move(source)) {}

  std::size_t read(std::span<char> buffer) override {
    std::size_t stored = 0;
    while (stored == 0 && (member_ || find_member())) {
      Decoder& decoder = member_ ? *member_ : member_.emplace();
      const std::string_view input = source_.peek(step_bytes);
      const Step step = decoder.step(input, buffer);
      source_.skip(input.size() - step.input_left);
      stored = buffer.size() - step.output_left;
      if (step.outcome == Outcome::ended) {
        member_.reset();
      } else if (step.outcome == Outcome::damaged) {
        throw InputError(concat("the ", Decoder::name, " data is damaged"));
      } else if (input.empty() && stored == 0) {
        throw InputError(concat("the ", Decoder::name, " data is cut off"));
      }
    }
    return stored;
  }

  [[nodiscard]] ReadProgress progress() const override { return source_.progress(); }

 private:
  /// Skips padding. Returns false at the end of the file.
  bool find_member() {
    for (auto bytes = source_.peek(step_bytes); !bytes.empty(); bytes = source_.peek(step_bytes)) {
      if (bytes.front() != '\0') {
        return true;
      }
      source_.skip(std::min(bytes.find_first_not_of('\0'), bytes.size()));
    }
    return false;
  }

  Input source_;
  std::optional<Decoder> member_;
};

template <class Decoder>
bool decompress_as(Input& input) {
  constexpr std::size_t longest_signature = 10;
  if (!Decoder::starts(input.peek(longest_signature))) {
    return false;
  }
  input = Input(std::make_unique<Decompressor<Decoder>>(std::move(input)));
  return true;
}

}  // namespace

bool decompress(Input& input) {
  return decompress_as<Gzip>(input) || decompress_as<Bzip2>(input) || decompress_as<Xz>(input) ||
         decompress_as<Zstd>(input);
}

}  // namespace gpusssp::detail::io
