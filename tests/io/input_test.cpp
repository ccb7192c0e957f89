#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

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

using Members = std::vector<std::pair<std::string, std::string>>;

std::string pack(const Members& members, std::string_view format) {
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  std::string packed(1 << 16, '\0');
  std::size_t used = 0;
  REQUIRE((format == "zip" ? archive_write_set_format_zip
                           : archive_write_set_format_ustar)(writer.get()) == ARCHIVE_OK);
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open_memory(writer.get(), packed.data(), packed.size(), &used);
  for (const auto& [name, bytes] : members) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry.get(), std::ssize(bytes));
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), bytes.data(), bytes.size());
  }
  REQUIRE(archive_write_close(writer.get()) == ARCHIVE_OK);
  return packed.substr(0, used);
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

TEST_CASE("zeros may pad a compressed file, but nothing else may follow it", "[io]") {
  const std::string filter = GENERATE("gzip", "bzip2", "xz", "zstd");
  CAPTURE(filter);
  const std::string member = compress("1 2 3\n", filter);
  const std::string zeros(100'001, '\0');
  CHECK(outcome_on_disk(member + zeros + member + zeros) == "2 u32 1>2:3 1>2:3");
  CHECK_THAT(outcome_on_disk(member + "2 3 4\n2 3 4\n2 3 4\n"),
             ContainsSubstring(filter + " data is damaged"));
}

TEST_CASE("zstd may use its longest window", "[io]") {
  using namespace std::string_literals;
  // A frame that asks for 2^28 bytes, with one last block of six bytes as they are.
  CHECK(outcome_on_disk("\x28\xb5\x2f\xfd\0\x90\x31\0\0"s + "1 2 3\n") == "2 u32 1>2:3");
}

TEST_CASE("a compressed file that is cut off within any member is refused", "[io]") {
  const std::string filter = GENERATE("gzip", "bzip2", "xz", "zstd");
  const std::string member = compress(edge_list(20), filter);
  const std::string whole = member + member;
  for (std::size_t length = 0; length < whole.size(); ++length) {
    CAPTURE(filter, length);
    REQUIRE(outcome_on_disk(whole.substr(0, length)).starts_with("refused") ==
            (length != member.size()));
  }
}

TEST_CASE("a flipped bit in any member never gives another graph", "[io]") {
  const std::string filter = GENERATE("gzip", "bzip2", "xz");
  const std::string expected = outcome("graph", edge_list(20) + edge_list(20));
  const std::string whole = compress(edge_list(20), filter) + compress(edge_list(20), filter);
  for (std::size_t position = 0; position < whole.size(); ++position) {
    std::string damaged = whole;
    damaged[position] = static_cast<char>(damaged[position] ^ (1 << (position % 8)));
    CAPTURE(filter, position);
    REQUIRE_THAT(outcome_on_disk(damaged),
                 StartsWith("refused") || Catch::Matchers::Equals(expected));
  }
}

TEST_CASE("an archive gives the one graph in it", "[io]") {
  const std::string format = GENERATE("tar", "zip");
  CAPTURE(format);
  const auto unpacked = [&](const Members& members) {
    return outcome_on_disk(pack(members, format));
  };
  const std::string matrix = "%%MatrixMarket matrix coordinate integer general\n2 2 1\n2 1 3\n";
  CHECK(unpacked({{"a_b/", ""},
                  {"a_b/a_b_coord.mtx", "x"},
                  {"a_b/a_b.mtx", matrix},
                  {"a_b/a_b_name.txt", "x"}}) == "2 u32 1>0:3");
  CHECK(unpacked({{"k/README.k", "x"}, {"k/out.k", "1 2\n"}, {"k/meta.k", "x"}}) == "2 u32 1>2:1");
  CHECK(unpacked({{"__MACOSX/._a.csv", "x"}, {"a.csv.gz", compress("1,2,3\n", "gzip")}}) ==
        "2 u32 1>2:3");
  CHECK(outcome_on_disk(compress(pack({{"a.graph", "2 1\n2\n1\n"}}, format), "xz")) ==
        "2 u32 0>1:1 1>0:1");

  CHECK_THAT(unpacked({{"a.csv", "1,2\n"}, {"b.csv", "2,3\n"}}),
             ContainsSubstring("2 files, such as 'a.csv' and 'b.csv'"));
  CHECK_THAT(unpacked({{"ä.csv", "1,2\n"}, {"ö.csv", "2,3\n"}}),
             ContainsSubstring("'ä.csv' and 'ö.csv'"));
  CHECK_THAT(unpacked({{"empty/", ""}}), ContainsSubstring("no file of data"));
  CHECK_THAT(unpacked({{"a.csv", "1,2,3\n1,2,x\n"}}), ContainsSubstring("graph (a.csv), line 2"));
  CHECK_THAT(unpacked({{"[Content_Types].xml", "x"}, {"xl/workbook.xml", "x"}}),
             ContainsSubstring("xlsx"));
}

TEST_CASE("an archive that is cut off or damaged never gives another graph", "[io]") {
  const std::string text = edge_list(50);
  const std::string zip = pack({{"a.txt", text}}, "zip");
  const auto is_safe = [expected = outcome("graph", text)](std::string_view bytes) {
    const std::string found = outcome_on_disk(bytes);
    return found.starts_with("refused") || found == expected;
  };
  for (std::size_t position = 0; position < zip.size(); ++position) {
    std::string damaged = zip;
    damaged[position] = static_cast<char>(damaged[position] ^ (1 << (position % 8)));
    CAPTURE(position);
    REQUIRE(is_safe(damaged));
    REQUIRE(is_safe(zip.substr(0, position)));
  }
  const std::size_t header_and_ten_rows = 512 + edge_list(10).size();
  CHECK_THAT(outcome_on_disk(pack({{"a.txt", text}}, "tar").substr(0, header_and_ten_rows)),
             ContainsSubstring("cut off"));
}

TEST_CASE("a file that shrinks while it is read is an error", "[io]") {
  ScratchFolder folder;
  const std::filesystem::path path = folder.write("graph", edge_list(100'000));
  const auto shrink = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) {
    std::filesystem::resize_file(path, 0);
  };
  std::filesystem::resize_file(path, 1 << 23);
  CHECK_THROWS_WITH(read_graph_file(path, {.progress = shrink}),
                    ContainsSubstring("cut short while it was being read"));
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
