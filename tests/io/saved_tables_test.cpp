// Tables as NetworkX, OSMnx, pandas, NumPy, R, Gephi, pgRouting, Neo4j and GMNS save them.

#include <string>

#include <catch2/catch_test_macros.hpp>

#include "io/cases.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("a header's names decide before positions do", "[io]") {
  const std::string arc = "2 u32 7>8:3";
  check_read("list.csv",
             {
                 {"km,v,u\n3,8,7\n", arc},
                 {"target,source,w\n8,7,3\n", arc},
                 {"To_Node_ID,minutes,fromNodeId\n8,3,7\n", arc},
                 {"to_stop_id,from_stop_id,seconds\n8,7,3\n", arc},
                 {"term_node init_node length\n8 7 3\n", arc},
                 {"town:END_ID(Town),toll:float,:START_ID(Town)\n8,3,7\n", arc},
                 {",source,target,length\n0,7,8,3\n", arc},
                 {"\tsource\ttarget\tlength\n0\t7\t8\t3\n", arc},
                 {"id,weight,from_name,to,from,to_name\n1,3,a,8,7,b\n", arc},
                 {"cost,a,b\n3,7,8\n", arc},
                 {"id,from,to,length,remarks,lanes\n1,7,8,3,new,2\n", arc},
                 {"key,u,v,zeit\n1,7,8,3\n", arc},
                 {"d_zone_id,o_zone_id,km\n8,7,3\n", arc},
                 {"from,to,2024\n7,8,3\n", arc},
                 {"v,w,weight\n7,8,3\n", arc},
                 {"id,friend,distance\n7,8,3\n", arc},
                 {"source,target,time\n7,8,3\n", arc},
                 {"source,target,distance_to_target\n7,8,3\n", arc},
                 {":START_ID,km:int,:END_ID\n7,3,8\n", arc, {.columns = {"1", "3", "km"}}},
                 {"key,v,u\n0,8,7\n", "2 u32 7>8:1", {.unweighted = true}},
                 {"v,u\nOslo,Bern\n", "2 u32 Bern>Oslo:1"},
                 {"u v\nv w\n", "3 u32 u>v:1 v>w:1"},
             });
}

TEST_CASE("names that rule out the positions, and give nothing better, ask for columns", "[io]") {
  check_refused("list.csv", {
                                {"u,v,key\n7,8,0\n", "columns = u,v"},
                                {"src,dst,timestamp\n7,8,5\n", "columns = src,dst"},
                                {"src,dst,time\n7,8,1700000000\n", "columns = src,dst"},
                                {"a,b,link_id\n7,8,5\n", "columns = FROM,TO"},
                                {"edge_id,a,b\n3,7,8\n", "columns = FROM,TO"},
                                {"to_city,from_town,km\n8,7,3\n", "columns = FROM,TO,km"},
                                {"head,tail,weight\n7,8,3\n", "columns = FROM,TO,weight"},
                                {"source,target,start\n7,8,3\n", "columns = FROM,TO"},
                                {"u,v,length,zeit\n7,8,0,3\n", "columns = u,v,length"},
                                {"u,v,km,time\n7,8,2,3 min\n", "columns = u,v,km"},
                                {"u,v,lanes\n7,8,2\n", "columns = u,v"},
                                {":START_ID(A),:END_ID(B)\n7,8\n", "different ID spaces"},
                                {"% source target timestamp\n7 8 5\n", "columns = source,target"},
                            });
}

TEST_CASE("a table says which columns its arcs came from", "[io]") {
  const auto columns = [](std::string_view text) {
    const TableColumns found = read_bytes("list.csv", text).columns.value_or(TableColumns());
    return detail::concat(found.tail, '|', found.head, '|', found.weight, '|', found.direction);
  };
  CHECK(columns("km,v,u\n3,8,7\n") == "u|v|km|");
  CHECK(columns("7 8 3\n") == "1|2|3|");
  CHECK(columns("Source,Target,Type\n7,8,Directed\n") == "Source|Target||Type");
  CHECK(!read_bytes("g.gr", "p sp 1 0\n").columns);
}

TEST_CASE("a row's own direction holds unless the caller gives one", "[io]") {
  const std::string_view gephi =
      "Source,Target,Type,Weight\n1,2,Directed,4\n2,3,Undirected,5\n3,3,Undirected,6\n";
  const std::string_view gmns =
      "link_id,from_node_id,to_node_id,directed,length\n9,1,2,TRUE,4\n8,2,3,0,5\n";
  const std::vector<std::string> columns{"from_node_id", "to_node_id", "length"};
  check_read(
      "list.csv",
      {
          {gephi, "3 u32 1>2:4 2>3:5 3>2:5 3>3:6"},
          {gephi, "3 u32 1>2:4 2>3:5 3>3:6", {.direction = Direction::directed}},
          {gephi, "3 u32 1>2:4 2>1:4 2>3:5 3>2:5 3>3:6", {.direction = Direction::undirected}},
          {gmns, "3 u32 1>2:4 2>3:5 3>2:5", {.columns = columns}},
          {gmns, "3 u32 1>2:4 2>3:5 3>2:5", {.columns = {"2", "3", "5"}}},
          {"from,to,directed\n1,2,0\n", "2 u32 1>2:1 2>1:1"},
          {"a_node,b_node,direction,km\n1,2,1,4\n2,3,0,5\n3,4,-1,6\n",
           "4 u32 1>2:4 2>3:5 3>2:5 4>3:6"},
          {"u,v,direction,time_ab,time_ba\n1,2,1,4,\n2,3,0,5,6\n3,4,-1,,7\n",
           "4 u32 1>2:4 2>3:5 3>2:6 4>3:7"},
          {"u,v,direction,km\n1,2,north,4\n", "2 u32 1>2:4", {.direction = Direction::directed}},
          {"u,v,type,weight\n1,2,0,4\n", "2 u32 1>2:4"},
      });
  check_refused("list.csv", {
                                {"from,to,directed\n1,2,1\n2,3,-1\n", "line 3: the direction '-1'"},
                                {"from,to,directed\n1,2,\n", "Direction::undirected to ignore"},
                                {"u,v,oneway\n1,2,F\n", "the direction 'F' under 'oneway'"},
                                {"u,v,oneway,directed\n1,2,1,0\n", "both 'oneway' and 'directed'"},
                            });
}

TEST_CASE("a two-way street gets its way back unless the table lists it", "[io]") {
  check_read(
      "list.csv",
      {
          {"u,v,oneway,km\n1,2,False,4\n2,1,False,5\n2,3,True,6\n3,3,False,1\n",
           "3 u32 1>2:4 2>1:5 2>3:6 3>3:1"},
          {"u,v,oneway,km\n1,2,no,4\n2,1,yes,5\n2,3,-1,6\n", "3 u32 1>2:4 2>1:5 2>1:4 3>2:6"},
          {"u,v,two_way,km\na,b,TRUE,4.5\nb,c,FALSE,5\n", "3 f64 a>b:4.5 b>c:5 b>a:4.5"},
          {"u,v,bidirectional,km\n1,2,1,4\n2.0,1,1,inf\n", "2 u32 1>2:4"},
      });
  check_refused("list.csv",
                {{"u,v,oneway\n1,2,0\n2,1,0\n2,3,0\n", "only 2 have a row for the way back"}});
}

TEST_CASE("a reverse weight gives the arc back, and a negative one closes it", "[io]") {
  const std::string_view table =
      "source,target,cost,reverse_cost\n1,2,4,-1\n2,3,-1,5\n3,4,6,7\n4,5,-1,-1\n";
  check_read("list.csv",
             {
                 {table, "5 u32 1>2:4 3>2:5 3>4:6 4>3:7"},
                 {table, "5 u32 1>2:4 3>2:5 3>4:6 4>3:7", {.columns = {"1", "2", "cost"}}},
                 {table, "5 u32 1>2:1 3>2:1 3>4:1 4>3:1", {.unweighted = true}},
                 {"u,v,cost,rcost,one_way\n1,2,4,5,2\n2,3,6,7,1\n", "3 u32 1>2:4 2>1:5 2>3:6"},
                 {"u,v,cost,rcost\n1,2,4,5\n", "2 u32 1>2:4", {.direction = Direction::directed}},
                 {table, "5 u32 1>2:4 3>2:5 3>4:6 4>3:7", {.reverse_weight = "reverse_cost"}},
                 {table,
                  "5 u32 1>2:1 3>2:1 3>4:1 4>3:1",
                  {.unweighted = true, .columns = {"1", "2", "3"}, .reverse_weight = "4"}},
                 {table,
                  "5 u32 1>2:1 3>2:1 3>4:1 4>3:1",
                  {.unweighted = true, .reverse_weight = "reverse_cost"}},
                 {"1 2 4 0.5\n",
                  "2 f64 1>2:4 2>1:0.5",
                  {.columns = {"1", "2", "3"}, .reverse_weight = "4"}},
             });
  check_refused(
      "list.csv",
      {
          {"u,v,km,cost,reverse_cost\n1,2,3,4,5\n",
           "ReadOptions::reverse_weight",
           {.columns = {"u", "v", "km"}}},
          {"u,v,km,reverse_cost\n1,2,3,4\n", "ReadOptions::reverse_weight"},
          {"u,v,w,back\n1,2,3,\n", "line 2: the weight is empty", {.reverse_weight = "back"}},
          {"u,v,w\n1,2,3\n",
           "a column of its own",
           {.columns = {"u", "v", "w"}, .reverse_weight = "w"}},
      });
}

TEST_CASE("an infinite weight closes its arc, and leaves its vertices", "[io]") {
  check_read("list.csv", {
                             {"1,2,Inf\n2,3,5\n3,4,+infinity\n", "4 u32 2>3:5"},
                             {"a,b,inf\n", "2 u32"},
                             {"1,2,inf\n", "2 u32 1>2:1", {.unweighted = true}},
                         });
  check_refused("list.csv", {{"1,2,-inf\n", "is negative"}, {"1,2,nan\n", "is not finite"}});
  CHECK_THAT(notices("1,2,inf\n2,3,5\n3,4,inf\n"), ContainsSubstring("are closed: 2"));
}

TEST_CASE("whole numbers are one label however they are spelt", "[io]") {
  check_read("list.csv", {
                             {"9,2e+05,1\n200000.0,+9,2\n", "2 u32 9>200000:1 200000>9:2"},
                             {"1.100000000100000000e+10 8.0\n8 11000000001\n",
                              "2 u32 8>11000000001:1 11000000001>8:1"},
                             {"-3.0 -0.0\n0 -3\n", "2 u32 -3>0:1 0>-3:1"},
                             {"007 7.0\n7 08\n", "3 u32 007>7:1 7>08:1"},
                             {"1.0 1.5\n2 1.50\n", "4 u32 1.0>1.5:1 2>1.50:1"},
                             {"1E3 x 1\n12E20 x 2\n", "3 u32 12E20>x:2 1E3>x:1"},
                             {"\"1.0\",\"x\",1\n\"1\",\"x\",2\n", "3 u32 1>x:2 1.0>x:1"},
                         });
  check_refused("list.csv", {
                                {"1,5,1\n1.23457E+11,5,1\n", "line 2: the id 1.23457E+11"},
                                {"1,23457E+11;5;1\n", "may have been rounded"},
                                {"1;2,0;4\n2;3;4\n", "'2,0' and 2 may be one"},
                                {"1,\"1,200\",4\n1200,3,4\n", "'1,200' and 1200 may be one"},
                                {"1.23457e+06,5,1\n", "may have been rounded"},
                                {"9007199254740992.0,5,1\n", "may have been rounded"},
                                {"2.0,x,1\n2,x,2\n", "'2.0' and 2 may be one vertex or two"},
                            });
}

TEST_CASE("a bare NA is a missing cell, unless the caller calls it a name", "[io]") {
  check_refused("list.csv",
                {
                    {"1,2,3\n2,NA,1\n", "line 2: a vertex is missing, as its cell says NA"},
                    {"\"a\",\"b\",3\nNA,\"b\",1\n", "line 2: a vertex is missing"},
                    {"1.0 2.0 3.0\nnan 2.0 1.0\n", "line 2: a vertex is missing"},
                    {"1\t2\n\\N\t2\n", "line 2: a vertex is missing"},
                    {"#N/A b 3\na b 3\n", "ReadOptions::keep_na"},
                    {"1,2,NA\n", "the weight 'NA'"},
                });
  check_read("list.csv", {{"\"ZA\",\"NA\",3\n", "2 u32 ZA>NA:3"},
                          {"ZA,NA,3\n", "2 u32 ZA>NA:3", {.keep_na = true}}});
}

TEST_CASE("R's row names, and the headers of pandas and NumPy, are recognised", "[io]") {
  const std::string graph = "3 u32 7>8:3 8>9:4";
  check_read("list.txt", {
                             {"\"from\" \"to\" \"km\"\n\"4\" 7 8 3\n\"2\" 8 9 4\n", graph},
                             {"a\tb\tc\n1\t7\t8\t3\n2\t8\t9\t4\n", graph},
                             {"a;b;c\n1;7;8;3\n2;8;9;4\n", graph, {.columns = {"1", "2", "3"}}},
                             {"# made today\n# km,target,source\n3,8,7\n4,9,8\n", graph},
                             {"# length source target\n3,7,8\n4,8,9\n", graph},
                             {"# a b c d\n0 7 8 3\n1 8 9 4\n", graph, {.columns = {"b", "c", "d"}}},
                             {"# edges from to\n7 8 3\n8 9 4\n", graph},
                             {",0,1,2\n0,7,8,3\n1,8,9,4\n", graph, {.columns = {"2", "3", "4"}}},
                             {"0,1,2\n7,8,3\n8,9,4\n", graph, {.header = true}},
                         });
  check_refused("list.txt",
                {
                    {"from to\n1 2 5\n2 3 4\n", "line 2: this row has 3 columns"},
                    {"0,1,2\n7,8,3\n", "header = true"},
                    {"0\t1\t2\n7\t8\t3\n", "header = true"},
                    {"0,1\n7,8\n", "header = true"},
                    {"0 1 2\na b 3\n", "header = true"},
                    {"from,to,km\n1,2,4,5\n2,3,5,25\n", "line 2: this row has 4 columns"},
                    {",friend,w\n9,5,6\n", "unclear which"},
                });
  check_read("list.txt",
             {{"0,1,2\n", "2 u32 0>1:2", {.header = false}}, {"0\t1\n", "2 u32 0>1:1"}});
}

TEST_CASE("a line break inside quotes does not end a row", "[io]") {
  const ReadOptions options{.columns = {"u", "v", "w"}};
  check_read("list.csv", {
                             {"u,v,note,w\n1,2,\"a\r\n# b\n\n3,4,\"\"c\"\",5\n\",6\n2,3,x,7\n",
                              "3 u32 1>2:6 2>3:7", options},
                             {"u,v,\"long\nname\",w\n1,2,5\" pipe,6\n# it's 1,\"open\n2,3,8\",7\n",
                              "3 u32 1>2:6 2>3:7", options},
                         });
  check_refused(
      "list.csv",
      {
          {"u,v,note,w\n1,2,\"a\nb\",6\n2,3,x,y\n", "line 4: the weight 'y'", options},
          {"u,v,note,w\n1,2,x,6\n2,3,\"a,7\n3,4,x,8\n", "line 3: a quote is not closed", options},
          {"u,v,w\n\"a\nb\",c,6\n", "line 2: the label 'a?b' has a line break"},
      });
}

TEST_CASE("NetworkX's dictionaries and tuples are read", "[io]") {
  check_read("list.edgelist",
             {
                 {"a b {'name': \"it's, {odd\", 'weight': 4}\nb c {'weight': np.float64(0.5), "
                  "'at': (1, 2)}\n",
                  "3 f64 a>b:4 b>c:0.5"},
                 {"1,2,{'weight': 4, 'k': 1}\n2,3,{}\n3,4,{'weight': inf}\n", "4 u32 1>2:4 2>3:1"},
                 {"1 2 {}\n2 3 {}\n", "3 u32 1>2:1 2>3:1"},
                 {"1 2 {'km': 3, 'weight': 9}\n", "2 u32 1>2:3", {.columns = {"1", "2", "km"}}},
                 {"(0, 0) (0, 1) 4\n", "2 u32 (0, 0)>(0, 1):4"},
                 {"(0, (1, 2)),(0, 1),4\n", "2 u32 (0, (1, 2))>(0, 1):4"},
                 {"(0, 0) (0, 1) {'weight': 4}\n", "2 u32 (0, 0)>(0, 1):4"},
                 {"(0, 0) (0, 1)\n(0, 1) (1, 1)\n", "3 u32 (0, 0)>(0, 1):1 (0, 1)>(1, 1):1"},
                 {"3 2 {}\n1 2 {}\n2 3 {}\n", "3 u32 1>2:1 2>3:1 3>2:1"},
                 {"1 2 {'Weight': 3}\n", "2 u32 1>2:3", {.columns = {"1", "2", "Weight"}}},
                 {"1 2 {'km': 3, 'colour': 'red'}\n", "2 u32 1>2:3"},
                 {"(a b 4\n", "2 u32 (a>b:4"},
             });
  check_refused("list.edgelist",
                {
                    {"1 2 {'km': 3, 'time': 4}\n", "columns = 1,2,km"},
                    {"1 2 {'km': 3}\n2 3 {}\n", "line 2: the weight is empty"},
                    {"1 2 {'weight': 3}\n2 3 {'wei\n", "line 2: this row does not end in"},
                    {"1 2 {'weight': [3}\n", "does not match"},
                    {"1 2 {'weight': 3}\n2 3 4 {}\n", "line 2: this row has"},
                });
  CHECK_THAT(notices("1 2 {'weight': 4}\n2 3 {}\n"), ContainsSubstring("Direction::undirected"));
}

TEST_CASE("a comment that could be a row is refused, wherever it stands", "[io]") {
  for (const char* const text : {"#a b 1\nb c 2\n", "b c 2\n%a b 1\n", "b,c,2\n#1,b,1\n"}) {
    check_refused("list.txt", {{text, "comments = true or comments = false"}});
    check_read("list.txt", {{text, "2 u32 b>c:2", {.comments = true}}});
  }
  for (const char* const text : {"# Nodes: 3\n1 2 3\n", "% asym posweighted\n% 1 2 2\n1 2 3\n",
                                 "#from to km\n1 2 3\n", "1 2 3\n#2 3 4\n# 2 3 4\n#a b c\n"}) {
    check_read("list.txt", {{text, "2 u32 1>2:3"}});
  }
  check_read("list.txt",
             {{"#a b 1\nb %c 2\n%c #a 3\n", "3 u32 #a>b:1 %c>#a:3 b>%c:2", {.comments = false}}});
  check_refused("list.txt", {{"#a #b 1\n", "comments = false"}});
}

TEST_CASE("what only looks like an edge list is refused by its name", "[io]") {
  using namespace std::string_view_literals;
  check_refused("data", {
                            {"# a\nb 4\nc 2\n# b\nc 1\n", "LGL"},
                            {"# 5\n6\n# 7\n8\n", "LGL"},
                            {",a,b\na,0,4\nb,4,0\n", "adjacency matrix"},
                            {"\"a\" \"b\" \"c\"\n\"a\" 0 1 2\n\"b\" 0 0 2\n\"c\" 0 0 0\n",
                             "adjacency matrix"},
                            {"0 1 0 0\n0 0 1 0\n0 0 0 1\n1 0 0 0\n", "adjacency matrix"},
                            {"0 4 9\n4 0 5\n9 5 0\n", "adjacency matrix"},
                            {"PAR1\x15\4\0"sv, "Parquet"},
                            {"\x93NUMPY\1\0"sv, "numpy.savetxt"},
                            {"<?xml version='1.0'?>\n<graphml xmlns='x'>\n", "GraphML"},
                            {"<gexf version='1.2'>\n", "GEXF"},
                            {"graph [\n  node [\n", "GML"},
                            {"digraph {\n1 -> 2\n}\n", "DOT"},
                            {"*Vertices 2\n1 a\n2 b\n", "Pajek"},
                            {R"({"nodes": [], "links": []})", "JSON"},
                        });
  check_read("data", {
                         {"# north\n1 2\n# south\n2 3\n", "3 u32 1>2:1 2>3:1"},
                         {"0 1 2\n1 2 3\n2 0 1\n", "3 u32 0>1:2 1>2:3 2>0:1"},
                         {"graph theory\ntheory <a>\n", "3 u32 graph>theory:1 theory><a>:1"},
                     });
}

TEST_CASE("a row of endless cells is refused", "[io]") {
  CHECK_THAT(outcome("list.csv", "1,2\n" + std::string(100'000, ',')),
             ContainsSubstring("line 2: this row has more than 65536 columns"));
}

TEST_CASE("many labels of any kind keep their order and their arcs", "[io]") {
  constexpr std::uint64_t count = 3000;
  for (const std::string_view prefix : {"", "-", "n"}) {
    const auto label = [&](std::uint64_t index) {
      return detail::concat(prefix, 268'434'000 + (index % count));
    };
    std::string text;
    for (std::uint64_t arc = 0; arc < count; ++arc) {
      const std::uint64_t tail = arc * 7 % count;
      detail::append(text, label(tail), ' ', label(tail + 1), ' ', tail, '\n');
    }
    std::string expected = detail::concat(count, " u32");
    for (std::uint64_t rank = 0; rank < count; ++rank) {
      const std::uint64_t tail = prefix == "-" ? count - 1 - rank : rank;
      detail::append(expected, ' ', label(tail), '>', label(tail + 1), ':', tail);
    }
    CHECK((outcome("list.txt", text, {.threads = 3}, 4096) == expected));
  }
}

}  // namespace gpusssp::test
