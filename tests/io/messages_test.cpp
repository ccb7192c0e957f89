#include <filesystem>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/files.hpp"
#include "support/reading.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::EndsWith;

std::string in_brackets(const Remedy& remedy) {
  return detail::concat('<', remedy.option == Option::undirected ? "both ways" : remedy.value, '>');
}

/// Two dashes and a letter, after the quote that opens a string.
bool names_flag(std::string_view line) {
  for (std::size_t dashes = line.find("--", line.find('"')); dashes != std::string_view::npos;
       dashes = line.find("--", dashes + 1)) {
    if (dashes + 2 < line.size() && line[dashes + 2] >= 'a' && line[dashes + 2] <= 'z') {
      return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("an error keeps its remedy on the way out, for the caller to word", "[io]") {
  ScratchFolder folder;
  try {
    static_cast<void>(read_graph_file(folder.write("list.txt", "1 2 18446744073709551616\n")));
    FAIL("the weight was accepted");
  } catch (const InputError& error) {
    CHECK_THAT(error.message().text(in_brackets), EndsWith("bits; <f64> rounds it"));
    CHECK_THAT(error.what(), EndsWith("bits; ReadOptions::weight_type = f64 rounds it"));
  }
  CHECK(InputError("plain").message().text(in_brackets) == "plain");
}

TEST_CASE("a notice is worded as the caller asks", "[io]") {
  CHECK_THAT(read_bytes("list", "1 2 {}\n", {.wording = in_brackets}).notices.at(0),
             EndsWith("pass <both ways>"));
}

TEST_CASE("no text in the library names a command-line flag", "[io]") {
  REQUIRE(names_flag(R"(throw InputError("pass --header");)"));
  int files = 0;
  for (const char* const folder : {"src", "include"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file(folder))) {
      if (!entry.is_regular_file() || entry.path().filename() == "CMakeLists.txt") {
        continue;
      }
      ++files;
      const std::string text = contents_of(entry.path());
      for (detail::io::Lines lines(text); const std::optional line = lines.next();) {
        if (names_flag(*line)) {
          FAIL_CHECK(entry.path() << ", line " << lines.count() << ": " << *line);
        }
      }
    }
  }
  CHECK(files > 100);
}

}  // namespace gpusssp::test
