// Tables as spreadsheets save them, in any country.

#include <string>

#include <catch2/catch_test_macros.hpp>

#include "io/cases.hpp"

namespace gpusssp::test {
namespace {

/// With its byte-order mark.
std::string in_utf16(std::u16string_view text, bool is_big_endian = false) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8);
  }
  return bytes;
}

}  // namespace

TEST_CASE("titles, empty columns and repeated headers are no part of a table", "[io]") {
  for (const char* const text : {
           "Links\nfrom,to,km\n7,8,3\n",
           "Links, as of 2024;;\n;;\nvon;nach;zeit\n7;8;3\n",
           "The links of the old town\nfrom to km\n7 8 3\n",
           "Exported by,Kim,\nDate,2024-03-01,\n,,\nfrom,to,km\n7,8,3\n",
           "Nodes,,Costs\nfrom,to,km\n7,8,3\n",
           ",,,,\n,,from,to,km\n,,7,8,3\n",
           ",from,,to,km,\n,7,,8,3,check this\n",
           "\t\tfrom\tto\t\tkm\n\t\t7\t8\t\t3\n",
           ";7;8;;3;\n",
           "from,to,km\n7,8,3\n\uFEFFfrom,to,km\n",
           "from|to|km\n7|8|3\n",
       }) {
    check_read("list.csv", {{text, "2 u32 7>8:3"}});
  }
  check_read("list.csv",
             {{"from,to,\n7,8,\n8,9,\n", "3 u32 7>8:1 8>9:1"},
              {"a b\nstart end\nend a\nb start\n", "4 u32 a>b:1 b>start:1 end>a:1 start>end:1"}});
  check_refused("list.csv", {{"7,8,3\nfrom,to,km\n8,9,4\n", "line 2: the weight 'km'"},
                             {"Ash\nAsh,Elm,3\nElm,Oak,4\n", "line 1"}});
}

TEST_CASE("a column shows its own decimal mark", "[io]") {
  const std::string graph = "3 f64 1>2:1200 2>3:4.5";
  check_read("list.csv",
             {
                 {"1;2;1.200\n2;3;4,5\n", graph},
                 {"1\t2\t1.200,00\n2\t3\t4,50\n", graph},
                 {"1;2;1\u00A0200\n2;3;4,5\n", graph},
                 {"1;2;1'200\n2;3;4.5\n", graph},
                 {"1,2,\"1,200\"\n2,3,4.5\n", graph},
                 {"1,2,1200\n2,3,\"4,5\"\n", graph},
                 {"u;v;cost;rcost\n1;2;\u22121;4,5\n", "2 f64 2>1:4.5"},
                 {"1;2;1,250\n", "2 f64 1>2:1.25"},
                 {"1;2;0.250\n", "2 f64 1>2:0.25"},
                 {"1,2,1.250\n", "2 f64 1>2:1.25"},
                 {"1\t2\t1.125\n2\t3\t300\n", "3 f64 1>2:1.125 2>3:300"},
                 {"1,2,\"12,00,000\"\n", "2 u32 1>2:1200000"},
                 {"1;2;1.200\n", "2 u32 1>2:1200", {.decimal_mark = DecimalMark::comma}},
                 {"1;2;1.200\n", "2 f64 1>2:1.2", {.decimal_mark = DecimalMark::point}},
             });
  check_refused("list.csv", {
                                {"1;2;300\n2;3;1.200\n", "line 2: the mark in '1.200'"},
                                {"1\t2\t300\n2\t3\t1.200\n", "decimal_mark = comma"},
                                {"1\t2\t1,200\n", "decimal_mark = comma"},
                                {"1,2,\"1,200\"\n", "decimal_mark = comma"},
                                {"1;2;4,5\n2;3;4.5\n", "in a column with decimal commas"},
                                {"1;2;4,5,6\n", "line 1: the weight '4,5,6'"},
                            });
}

TEST_CASE("a byte-order mark or the caller says what the text is", "[io]") {
  const std::string graph = "2 u32 Zürich>Łódź:4";
  const std::u16string_view text = u"from\tto\tkm\r\nZürich\tŁódź\t4\r\n";
  const std::string_view western = "Z\xFCrich,\x80,4\n";
  check_read("list.txt", {
                             {in_utf16(text), graph},
                             {in_utf16(text, true), graph, {.encoding = "windows-1252"}},
                             {in_utf16(text).substr(2), graph, {.encoding = "utf-16le"}},
                             {in_utf16(u"p sp 2 1\na 1 2 4\n"), "2 u32 0>1:4"},
                             {western, "2 u32 Zürich>€:4", {.encoding = "windows-1252"}},
                             {"u,v,note,km\n7,8,Stra\xDF, 4\n", "2 u32 7>8:4"},
                         });
  check_refused("list.txt", {
                                {western, "encoding = windows-1252"},
                                {western, "is not ascii", {.encoding = "ascii"}},
                                {western, "not 'klingon'", {.encoding = "klingon"}},
                                {in_utf16(text).substr(2), "name its encoding"},
                                {in_utf16(text) + 'x', "cut off"},
                            });
  std::u16string many;
  for (int row = 0; row < 40'000; ++row) {
    many += u"\U0001F3E0,日本,1\n";
  }
  const auto file = read_bytes("list.csv", in_utf16(many));
  CHECK(std::get<0>(file.graph).arc_count() == 40'000);
  CHECK(std::get<0>(file.graph).vertex_count() == 2);
}

TEST_CASE("labels that look alike are one vertex", "[io]") {
  check_read("list.csv",
             {
                 {"a,Zürich,1\nZu\u0308rich,b,2\n", "3 u32 Zürich>b:2 a>Zürich:1"},
                 {"a,\"b\u00A0\",1\u00A0\n\uFEFF\"b\",c\u200B ,2\n", "3 u32 a>b:1 b>c:2"},
                 {"1,２,1\n2,3,2\n", "3 u32 1>2:1 2>3:2"},
                 {"a,Le Puy,1\nLe\u00A0Puy,b,2\n", "3 u32 Le Puy>b:2 a>Le Puy:1"},
                 {"\"'=1+1\",\"''@b\",1\n", "2 u32 =1+1>'@b:1"},
             });
  CHECK(std::get<0>(read_bytes("list.csv", "a,Zürich,1\n").graph).index_of("Zu\u0308rich") == 0);
}

}  // namespace gpusssp::test
