#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "io/cases.hpp"

namespace gpusssp::test {

using namespace std::string_view_literals;

TEST_CASE("DIMACS reads the same however it was saved", "[io]") {
  const std::string graph = "4 u32 0>1:5 1>2:1000";
  check_read("any.name", {
                             {"p sp 4 2\na 1 2 5\na 2 3 1000\n", graph},
                             {"c top\r\np sp 4 2\r\na 1 2 5\r\nc between\r\na 2 3 1000\r\n", graph},
                             {"p sp 4 2\ra 1 2 5\ra 2 3 1000\r", graph},
                             {"\xEF\xBB\xBFp sp 4 2\na 1 2 5\na 2 3 1000", graph},
                             {"\n  P\tSP  4 2 \n\n A 1\t2 5.0\t\n \nC end\na 2 3 1e3\n\n", graph},
                             {"p sp 4 2\na 2 3 +1000\na 01 2 005\n", graph},
                             {"p sp 1 0\n", "1 u32"},
                             {"p sp 2 3\na 1 2 9\na 1 2 4\na 2 2 0\n", "2 u32 0>1:9 0>1:4 1>1:0"},
                             {"p sp 2 2\na 1 2 9\na 2 2 1\n",
                              "2 u32 0>1:9 1>0:9 1>1:1",
                              {.direction = Direction::undirected}},
                         });
}

TEST_CASE("broken DIMACS is refused with its line and cause", "[io]") {
  check_refused(
      "broken.gr",
      {
          {"", "the file is empty"},
          {"c nothing else\n", "ends before the problem line"},
          {"c\na 1 2 3\n", "line 2: expected the problem line 'p sp ...'"},
          {"p max 2 1\n", "line 1: expected the problem line"},
          {"p sp 2\n", "line 1: the line ends before the number of arcs"},
          {"p sp 0 0\n", "no vertices"},
          {"p sp 4294967296 0\n", "more than the limit"},
          {"p sp 2 1\r\n\r\na 0 1 3\r\n", "line 3: the tail 0 is out of range"},
          {"p sp 2 2\na 1 3 3\na 7 1 3\n", "line 2: the head 3 is out of range"},
          {"p sp 2 1\na 1 2x 3\n", "the head '2x' is not a whole number"},
          {"p sp 2 1\na 1 2\n", "line 2: the line ends before the weight"},
          {"p sp 2 1\na 1 2 3 4\n", "line 2: unexpected '4'"},
          {"p sp 2 1\np sp 2 1\n", "line 2: expected a line of type 'a'"},
          {"p sp 2 2\na 1 2 3\n", "declares 2 arcs, but the file has 1"},
          {"p sp 2 0\na 1 2 3\n", "declares 0 arcs, but the file has 1"},
          {"p sp 4000000000 999999999999\na 1 2 3\na 2 3 4\n", "declares 999999999999 arcs"},
          {"1 2 3\n2 3 4\n", "name its ReadOptions::format"},
          {"abc\0\0"sv, "neither UTF-8 text nor a Galois graph"},
          {"p sp 1 0\n", "does not apply to the format dimacs", {.header = true}},
      });
}

TEST_CASE("weights keep their value, in the narrowest type that holds them all", "[io]") {
  check_read("weights.gr",
             {
                 {"p sp 2 1\na 1 2 4294967295", "2 u32 0>1:4294967295"},
                 {"p sp 2 2\na 1 2 7\na 1 2 4294967296", "2 u64 0>1:7 0>1:4294967296"},
                 {"p sp 2 1\na 1 2 18446744073709551615", "2 u64 0>1:18446744073709551615"},
                 {"p sp 2 3\na 1 2 7\na 1 2 .5\na 1 2 9007199254740993",
                  "2 f64 0>1:7 0>1:0.5 0>1:9007199254740992",
                  {.weight_type = WeightType::f64}},
                 {"p sp 2 2\na 1 2 .5\na 1 2 1000000000000000000", "2 f64 0>1:0.5 0>1:1e+18"},
                 {"p sp 2 2\na 1 2 999999999999999999\na 1 2 .5", "2 f64 0>1:1e+18 0>1:0.5"},
                 {"p sp 2 3\na 1 2 9223372036854775807\na 1 2 .5\na 1 2 18446744073709551615",
                  "2 f64 0>1:9223372036854775808 0>1:0.5 0>1:18446744073709551616"},
                 {"p sp 2 2\na 1 2 3e-20\na 1 2 -0.0", "2 f64 0>1:3e-20 0>1:0"},
                 {"p sp 2 1\na 1 2 1e30", "2 f64 0>1:1e+30"},
                 {"p sp 2 1\na 1 2 5e-324", "2 f64 0>1:5e-324"},
                 {"p sp 2 1\na 1 2 0.1", "2 f32 0>1:0.1", {.weight_type = WeightType::f32}},
                 {"p sp 2 1\na 1 2 9007199254740993.0",
                  "2 u64 0>1:9007199254740993",
                  {.weight_type = WeightType::u64}},
                 {"p sp 2 2\na 1 2 -3\na 2 1 nan", "2 u32 0>1:1 1>0:1", {.unweighted = true}},
             });
}

TEST_CASE("a weight that cannot be held is refused", "[io]") {
  check_refused(
      "weights.gr",
      {
          {"p sp 2 1\na 1 2 -3", "line 2: the weight '-3' is negative"},
          {"p sp 2 1\na 1 2 NaN", "line 2: the weight 'NaN' is not finite"},
          {"p sp 2 1\na 1 2 inf", "is not finite"},
          {"p sp 2 1\na 1 2 3km", "is not a number"},
          {"p sp 2 1\na 1 2 1,5", "has a comma"},
          {"p sp 2 1\na 1 2 1e999", "out of range for f64"},
          {"p sp 2 1\na 1 2 1e-999", "out of range for f64"},
          {"p sp 2 2\na 1 2 .5\na 1 2 18446744073709551616", "too large for 64 bits"},
          {"p sp 2 2\na 1 2 .5\na 1 2 9007199254740993", "9007199254740993 stands among reals"},
          {"p sp 2 2\na 1 2 9007199254740993\na 1 2 .5", "9007199254740993 stands among reals"},
          {"p sp 2 1\na 1 2 4294967296", "does not fit u32", {.weight_type = WeightType::u32}},
          {"p sp 2 1\na 1 2 2.5", "does not fit u64", {.weight_type = WeightType::u64}},
          {"p sp 2 1\na 1 2 16777217", "does not fit f32", {.weight_type = WeightType::f32}},
          {"p sp 2 1\na 1 2 1e39", "out of range for f32", {.weight_type = WeightType::f32}},
      });
}

TEST_CASE("digits end at the first other byte, or after eight", "[io]") {
  const std::string digits = "987654321";
  for (std::size_t length = 0; length <= digits.size(); ++length) {
    for (int byte = 0; byte < 256; ++byte) {
      const bool is_digit = byte >= '0' && byte <= '9';
      const std::string text = digits.substr(0, length) +
                               (is_digit ? "" : std::string(1, static_cast<char>(byte)) + "12");
      const std::size_t expected = std::min<std::size_t>(length, 8);
      const detail::io::Digits found = detail::io::leading_digits(text);
      REQUIRE(found.length == expected);
      REQUIRE(found.value == std::stoul(std::string(1, '0').append(digits, 0, expected)));
    }
  }
}

TEST_CASE("PACE is undirected and unweighted", "[io]") {
  check_read("pace.gr",
             {
                 {"c road\np tw 4 2\n1 2\nc note\n2 3\n", "4 u32 0>1:1 1>0:1 1>2:1 2>1:1"},
                 {"p tw 2 1\n1 2\n", "2 u32 0>1:1", {.direction = Direction::directed}},
             });
  check_refused("pace.gr", {
                               {"p tw 3 2\n1 2\n", "declares 2 edges, but the file has 1"},
                               {"p tw 3 1\n1 2 5\n", "line 2: unexpected '5'"},
                           });
}

TEST_CASE("Matrix Market entries are arcs from row to column", "[io]") {
  check_read(
      "matrix",
      {
          {"%%MatrixMarket matrix coordinate integer general\n2 2 1\n2 1 3\n", "2 u32 1>0:3"},
          {"%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n2 1 4\n2 2 1\n",
           "2 u32 0>1:4 1>0:4 1>1:1"},
          {"%%matrixmarket MATRIX coordinate Pattern general\n% c\n\n2 2 1\n1 2\n", "2 u32 0>1:1"},
          {"%%MatrixMarket matrix coordinate real general\n2 2 3\n1 2 0\n1 2 2\n1 2 2\n",
           "2 f64 0>1:0 0>1:2 0>1:2"},
          {"%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 4\n",
           "2 u32 0>1:1 1>0:1",
           {.unweighted = true}},
          {"%%MatrixMarket matrix coordinate complex general\n2 2 1\n2 1 4 5\n",
           "2 u32 1>0:1",
           {.unweighted = true}},
      });
  check_refused(
      "matrix.mtx",
      {
          {"2 2 1\n2 1 3\n", "line 1: expected the banner"},
          {"%%MatrixMarket matrix coordinate integer general\n2 2 1\n0 1 3\n", "line 3: the row 0"},
          {"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 1 3\n",
           "line 3: unexpected '3'"},
          {"%%MatrixMarket matrix coordinate real general\n2 3 0\n", "not square"},
          {"%%MatrixMarket matrix coordinate real general\n", "ends before the size line"},
          {"%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 4\n", "::unweighted"},
          {"%%MatrixMarket matrix array real general\n1 1\n0\n", "dense"},
      });
}

TEST_CASE("METIS has a line for each vertex", "[io]") {
  check_read("metis.graph", {
                                {"% top\n4 1\n3\n\n% between\n1\n\n", "4 u32 0>2:1 2>0:1"},
                                {"4 1\r\n3\r\n\r\n1\r\n", "4 u32 0>2:1 2>0:1"},
                                {"2 1\n2\n1\n\n\n", "2 u32 0>1:1 1>0:1"},
                                {"2 1 1\n2 7\n\n", "2 u32 0>1:7"},
                                {"2 1 011\n9 2 7\n9 1 7\n", "2 u32 0>1:7 1>0:7"},
                                {"2 1 111 2\n5 8 9 2 0.5\n5 8 9 1 0.5\n", "2 f64 0>1:0.5 1>0:0.5"},
                            });
  check_read("boost.gr", {{"2 1\n2\n1\n", "2 u32 0>1:1 1>0:1"}});
  check_refused("metis.graph", {
                                   {"4 1\n2\n1\n", "declares 4 vertices"},
                                   {"2 1\n2\n1\n\n1\n", "declares 2 vertices"},
                                   {"3 2\n2 3\n1\n\n", "has 3 entries"},
                                   {"2 1 1\n2\n1 7\n", "line 2: the line ends before the weight"},
                                   {"2 1 2\n2\n1\n", "format code"},
                                   {"2 1\n3\n1\n", "line 2: the neighbour 3"},
                                   {"4000000000 1\n2\n1\n", "declares 4000000000 vertices"},
                               });
}

TEST_CASE("METIS's code 100 is a multigraph where that gives two entries an edge", "[io]") {
  check_read("metis.graph", {
                                {"2 2 100\n2 2\n1 1\n", "2 u32 0>1:1 0>1:1 1>0:1 1>0:1"},
                                {"2 1 100\n2 2\n1 1\n", "2 u32 0>1:1 1>0:1"},
                                {"3 1 100\n9 2\n0 1\n3\n", "3 u32 0>1:1 1>0:1"},
                            });
}

TEST_CASE("DIMACS's 'p edge' is undirected", "[io]") {
  check_read("any.col", {
                            {"c x\np edge 3 1\nn 1 9\ne 3 1\n", "3 u32 0>2:1 2>0:1"},
                            {"p col 2 1\ne 1 2 7\n", "2 u32 0>1:7 1>0:7"},
                        });
  check_refused("any.col",
                {
                    {"p edge 3 2\ne 1 2\n", "declares 2 edges, but the file has 1"},
                    {"p edge 3 2\ne 1 2 7\ne 2 3\n", "line 3: the line ends before the weight"},
                });
}

TEST_CASE("Matrix Market without its size line says how to read it", "[io]") {
  const std::string_view text =
      "%%MatrixMarket matrix coordinate pattern symmetric\n% 9 9 1\n9 4\n";
  check_refused("a.mtx", {{text, "format = edges"}});
  check_read("a.mtx", {{text, "2 u32 4>9:1 9>4:1", {.format = Format::edges}}});
}

TEST_CASE("a TNTP network has its nodes as labels, and free-flow times as weights", "[io]") {
  const std::string metadata =
      "<NUMBER OF ZONES> 2\n~ note\n<NUMBER OF NODES> 4\t\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> "
      "2\n"
      "<ORIGINAL HEADER>~ from to ;\n<END OF METADATA>\n\n";
  const std::string rows = "\t1\t3\t900\t7\t0.5\t;\n~ between\n3 2 800 8 2;\n";
  const std::string old_header =
      "~ \tInit node \tTerm node \tCapacity \tLength (ft)\tFree Flow Time (min)\t;\n";
  check_read(
      "any",
      {
          {metadata + rows, "4 f64 1>3:0.5 3>2:2"},
          {metadata + old_header + rows, "4 f64 1>3:0.5 3>2:2"},
          {metadata + old_header + rows,
           "4 u32 1>3:7 3>2:8",
           {.columns = {"init_node", "term_node", "length"}}},
          {metadata + "~ init_node term_node free_flow_time b c ;\n" + rows,
           "4 u32 1>3:900 3>2:800"},
          {metadata + "~ init_node term_node free_flow_time ;\n" + rows, "4 u32 1>3:900 3>2:800"},
          {metadata + old_header + "\t1\t3\t\t7\t4\t;\n\t3\t2\t8\t8\t\t;\n", "4 u32 1>3:4"},
          {metadata + "70 9000000000 1 1 5 ;\n9000000000 2 1 1 6 ;\n",
           "3 u32 70>9000000000:5 9000000000>2:6"},
      });
  check_refused("a.tntp",
                {
                    {metadata + "1 3 900 7 5 ;\n", "declares 2 links, but the file has 1"},
                    {metadata + "1 3 900 7 5 ;\n3 2 800 8\n", "line 10: this row has 4 columns"},
                    {metadata + "1 3 900 7 5 ;\nx 2 800 8 5 ;\n", "the node 'x'"},
                    {"<NUMBER OF ZONES> 2\n<TOTAL OD FLOW> 9\n", "trip table"},
                    {"<NUMBER OF NODES> 2\n", "ends before '<END OF METADATA>'"},
                });
  const GraphFile file = read_bytes("any", metadata + rows, {.kept_columns = {"capacity"}});
  CHECK(file.format == Format::tntp);
  CHECK(std::get<Graph<double>>(file.graph).zone_count() == 2);
  CHECK(file.kept_columns.at(0).values == std::vector{900.0, 800.0});
}

TEST_CASE("a file with far more records than it declares is not read to its end", "[io]") {
  for (const auto& [header, record] :
       {std::pair{"p sp 2 1\n", "a 1 2 3\n"},
        {"p tw 2 1\n", "1 2\n"},
        {"p edge 2 1\n", "e 1 2\n"},
        {"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n", "1 2\n"},
        {"2 1\n", "1 2\n"}}) {
    std::string text = header;
    for (int count = 0; count < 80'000; ++count) {
      text += record;
    }
    CHECK_THAT(outcome("a.gr", text + "broken\n", {.threads = 1}, 4096),
               Catch::Matchers::ContainsSubstring("but the file has more"));
  }
}

}  // namespace gpusssp::test
