#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <map>
#include <memory>
#include <string>
#include <thread>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/files.hpp"
#include "support/reading.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

std::string compress(std::string_view bytes, const std::string& filter) {
  const std::map<std::string, int (*)(archive*)> filters{{"gzip", archive_write_add_filter_gzip},
                                                         {"bzip2", archive_write_add_filter_bzip2},
                                                         {"xz", archive_write_add_filter_xz},
                                                         {"zstd", archive_write_add_filter_zstd}};
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  std::string compressed(bytes.size() + 1024, '\0');
  std::size_t used = 0;
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  archive_write_set_format_raw(writer.get());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  REQUIRE(filters.at(filter)(writer.get()) == ARCHIVE_OK);
  archive_write_open_memory(writer.get(), compressed.data(), compressed.size(), &used);
  archive_write_header(writer.get(), entry.get());
  archive_write_data(writer.get(), bytes.data(), bytes.size());
  REQUIRE(archive_write_close(writer.get()) == ARCHIVE_OK);
  return compressed.substr(0, used);
}

/// Has no header, so that nothing but the decompressor can notice a loss.
std::string edge_list(int arc_count) {
  std::string text;
  for (int arc = 0; arc < arc_count; ++arc) {
    detail::append(text, 100 + arc, ' ', 100 + (arc * 7 % 41), ' ', 100 + (arc * 13 % 101), '\n');
  }
  return text;
}

std::string outcome_on_disk(std::string_view bytes) {
  ScratchFolder folder;
  return outcome_of([&] { return read_graph_file(folder.write("graph", bytes)); });
}

}  // namespace

TEST_CASE("compressed files are recognised by content, in one member or several", "[io]") {
  const std::string filter = GENERATE("gzip", "bzip2", "xz", "zstd");
  CAPTURE(filter);
  const std::string text = edge_list(50);
  const std::string expected = outcome("graph", text);
  CHECK(outcome_on_disk(compress(text, filter)) == expected);
  CHECK(outcome_on_disk(compress(text.substr(0, 99), filter) + compress(text.substr(99), filter)) ==
        expected);
}

TEST_CASE("a compressed file that is cut off anywhere is refused", "[io]") {
  const std::string filter = GENERATE("gzip", "bzip2", "xz", "zstd");
  const std::string whole = compress(edge_list(50), filter);
  for (std::size_t length = 0; length < whole.size(); ++length) {
    CAPTURE(filter, length);
    REQUIRE_THAT(outcome_on_disk(whole.substr(0, length)), StartsWith("refused"));
  }
}

TEST_CASE("a flipped bit in a compressed file never gives another graph", "[io]") {
  const std::string filter = GENERATE("gzip", "bzip2", "xz");
  const std::string expected = outcome("graph", edge_list(50));
  const std::string whole = compress(edge_list(50), filter);
  for (std::size_t position = 0; position < whole.size(); ++position) {
    std::string damaged = whole;
    damaged[position] = static_cast<char>(damaged[position] ^ (1 << (position % 8)));
    CAPTURE(filter, position);
    REQUIRE_THAT(outcome_on_disk(damaged),
                 StartsWith("refused") || Catch::Matchers::Equals(expected));
  }
}

TEST_CASE("a pipe of several chunks gives what a file gives", "[io]") {
  const std::string text = edge_list(160'000);
  const std::string bytes = GENERATE(false, true) ? compress(text, "gzip") : text;
  ScratchFolder folder;
  REQUIRE(::mkfifo((folder / "pipe").c_str(), S_IRUSR | S_IWUSR) == 0);
  const std::jthread writer([&] { folder.write("pipe", bytes); });
  std::uint64_t bytes_read = 0;
  const GraphFile file = read_graph_file(
      folder / "pipe",
      {.progress = [&](std::uint64_t done, std::uint64_t /*total*/) { bytes_read = done; }});
  CHECK((spell(file.graph) == outcome("graph", text)));
  CHECK(bytes_read == bytes.size());
}

TEST_CASE("an error names the file", "[io]") {
  ScratchFolder folder;
  CHECK_THROWS_WITH(read_graph_file(folder / "absent.gr"),
                    ContainsSubstring("absent.gr: No such file"));
  CHECK_THROWS_WITH(read_graph_file(folder.path()), ContainsSubstring("a folder"));
  CHECK_THROWS_WITH(read_graph_file(folder.write("bad.gr", "p sp 1 1\na 1 1 -1\n")),
                    ContainsSubstring("bad.gr, line 2: "));
}

TEST_CASE("reading heeds a stop request", "[io]") {
  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(read_bytes("graph", "1 2\n", {.stop = stop.get_token()}), Interrupted);
}

}  // namespace gpusssp::test
