#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/planning_files.hpp>
#include <gpusssp/read.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "support/arcs.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Vertices = std::vector<Vertex>;
using Pairs = std::vector<VertexPair>;

VertexIds numbered(IdBase base = IdBase::zero) {
  return VertexIds(make_graph<float>(5, {}), base);
}

VertexIds named() {
  return VertexIds(
      make_graph<float>(3, {}).with_labels(Labels::from_texts({"#1", "New York", "Oslo"})));
}

Vertices vertices(std::string_view text, const VertexIds& ids,
                  const QueryFileOptions& options = {}) {
  return read_vertices(ScratchFolder().write("list", text), ids, options).entries;
}

Pairs pairs(std::string_view text, const VertexIds& ids, const QueryFileOptions& options = {}) {
  return read_pairs(ScratchFolder().write("list", text), ids, options).entries;
}

std::string spell_trips(const QueryFile<Trip>& file) {
  std::string text;
  for (const Trip& trip : file.entries) {
    detail::append(text, trip.origin, '>', trip.destination, ':', trip.amount, ' ');
  }
  return text;
}

std::string demand(std::string_view text, const QueryFileOptions& options = {}) {
  return spell_trips(read_demand(ScratchFolder().write("list", text), numbered(), options));
}

}  // namespace

TEST_CASE("DIMACS query files count from 1 whatever the base", "[io]") {
  for (const IdBase base : {IdBase::zero, IdBase::one}) {
    CHECK(vertices("c x\np aux sp ss 3\ns 5\nc y\ns 1\ns 5\n", numbered(base)) ==
          Vertices{4, 0, 4});
    CHECK(pairs("p aux sp p2p 1\r\nq 2 1", numbered(base)) == Pairs{{1, 0}});
  }
}

TEST_CASE("plain query lists follow the ids", "[io]") {
  CHECK(vertices("# depots\n4\n\n 1 \r\n\"4\"", numbered()) == Vertices{4, 1, 4});
  CHECK(vertices("\xEF\xBB\xBFSource\n5\n", numbered(IdBase::one)) == Vertices{4});
  CHECK(vertices("Oslo\nNew York\n#1\n", named()) == Vertices{2, 1, 0});
  CHECK(pairs("0 1\n4\t2\n", numbered()) == Pairs{{0, 1}, {4, 2}});
  CHECK(pairs("from;to\nNew York;Oslo\n", named()) == Pairs{{1, 2}});
}

TEST_CASE("a bad query file is refused with its line and cause", "[io]") {
  CHECK_THROWS_WITH(
      vertices("1\n5\n", numbered()),
      ContainsSubstring("line 2: the graph has no vertex '5'; its ids run from 0 to 4"));
  CHECK_THROWS_WITH(vertices("0\n", numbered(IdBase::one)), ContainsSubstring("from 1 to 5"));
  CHECK_THROWS_WITH(vertices("x1\n2\n", numbered()), ContainsSubstring("line 1"));
  CHECK_THROWS_WITH(vertices("1\n#N/A\n", numbered()), ContainsSubstring("line 2"));
  CHECK_THROWS_WITH(vertices("1 2\n", numbered()), ContainsSubstring("line 1"));
  CHECK_THROWS_WITH(vertices("# none\n", numbered()), ContainsSubstring("lists no vertices"));
  CHECK_THROWS_WITH(vertices("p aux sp ss 2\ns 1\n", numbered()), ContainsSubstring("declares 2"));
  CHECK_THROWS_WITH(vertices("p aux sp p2p 1\nq 1 2\n", numbered()),
                    ContainsSubstring("p aux sp ss"));
  CHECK_THROWS_WITH(vertices("p aux sp ss 1\ns 1\n", named()), ContainsSubstring("labels"));
  CHECK_THROWS_WITH(pairs("1 2\n3\n", numbered()),
                    ContainsSubstring("line 2: this row has 1 columns"));
  CHECK_THROWS_WITH(pairs("# none\n", numbered()), ContainsSubstring("lists no vertices"));
}

TEST_CASE("query files take the headers and quoting of tables", "[io]") {
  for (const char* const text :
       {"osmid\n4\n1\n", "\"zone\"\n\"4\"\n\"1\"\n", "Node ID\n4.0\n1e+00\n",
        "\"\",\"x\"\n\"1\",4\n\"2\",1\n", "\"x\"\n\"1\" 4\n\"2\" 1\n", ",0\n0,4\n1,1\n", "4,\n1,\n",
        "y;x;osmid\n0.5;2;4\n0.5;3;1\n", "name,node_id\n\"Old\nMill\",4\n\"a, b\",1\n",
        "# rank node\n0 4\n2 1\n", "zone jobs\n4 0\n1 2\n", "hospital\n4\n1\n",
        "My depots\n\nnode\n4\n1\n"}) {
    CAPTURE(text);
    CHECK(vertices(text, numbered()) == Vertices{4, 1});
  }
  for (const char* const text :
       {"u,v\n4,1\n", "target,source\n1,4\n", "a\tb\n4\t1\n", "trip,d,o\n2,1,4\n",
        ",to_zone,from_zone\n0,1,4\n", "# target,source\n1,4\n", "d_zone_id,o_zone_id\n1,4\n",
        "Trips,\n,\nfrom,to\n4,1\n"}) {
    CAPTURE(text);
    CHECK(pairs(text, numbered()) == Pairs{{4, 1}});
  }
  CHECK(vertices("\"New York\"\nOslo\n", named()) == Vertices{1, 2});
  const VertexIds mixed(make_graph<float>(2, {}).with_labels(Labels::from_texts({"7", "depot"})));
  CHECK(vertices("depot\n7\n", mixed) == Vertices{1, 0});
  CHECK(vertices("name\nNew York\n", named()) == Vertices{1});
  CHECK(pairs("\"New York\" #1\n", named()) == Pairs{{1, 0}});
}

TEST_CASE("a query file's columns can be chosen, and must be where names leave a doubt", "[io]") {
  const std::string_view trips = "home,work,shop\n4,1,2\n";
  CHECK(vertices(trips, numbered(), {.columns = {"work"}}) == Vertices{1});
  CHECK(pairs(trips, numbered(), {.columns = {"3", "1"}}) == Pairs{{2, 4}});
  CHECK(vertices("4 1\n", numbered(), {.columns = {"2"}}) == Vertices{1});
  const auto asks = ContainsSubstring("QueryFileOptions::columns");
  CHECK_THROWS_WITH(pairs(trips, numbered()), asks);
  CHECK_THROWS_WITH(pairs("destination,x\n1,4\n", numbered()), asks);
  CHECK_THROWS_WITH(vertices("source,target\n4,1\n", numbered()), asks);
  CHECK_THROWS_WITH(vertices("id,zone\n4,1\n", numbered()), asks);
  CHECK_THROWS_WITH(vertices("hospital\nOslo\n", named()), asks);
}

TEST_CASE("a line that starts with a label is no comment", "[io]") {
  CHECK(pairs("# my trips\n#1,Oslo\n#2,Oslo\nOslo,#1\n", named()) == Pairs{{0, 2}, {2, 0}});
  CHECK(pairs("#1,Oslo\nOslo,#1\n", named(), {.comments = true}) == Pairs{{2, 0}});
  CHECK(vertices("4\n#3\n", numbered()) == Vertices{4});
  CHECK_THROWS_WITH(vertices("name,node\nMill,4\n#9 Pier,1\n", numbered()),
                    ContainsSubstring("comments = false"));
}

TEST_CASE("a query file is decoded as a graph is", "[io]") {
  using namespace std::string_view_literals;
  const VertexIds ids(make_graph<float>(2, {}).with_labels(Labels::from_texts({"=a", "Zürich"})));
  CHECK(vertices("\xFF\xFEZ\0\xFC\0r\0i\0c\0h\0"sv, ids) == Vertices{1});
  CHECK(vertices("Z\xFCrich\n", ids, {.encoding = "latin1"}) == Vertices{1});
  CHECK(vertices("Zu\u0308rich\u00A0\n\"'=a\"\n", ids) == Vertices{1, 0});
  CHECK_THROWS_WITH(vertices("name\nZ\xFCrich\n", ids), ContainsSubstring("encoding = "));
}

TEST_CASE("demand and values go by their names, or else by their order", "[io]") {
  for (const char* const text : {"4 1 2.5\n", "trips;to;from;km\n2,5;1;4;9\n",
                                 "flow,a,b\n2.5,4,1\n", "id,o,d,am,note\n0,4,1,2.5,\"x, y\"\n"}) {
    CAPTURE(text);
    CHECK(demand(text) == "4>1:2.5 ");
  }
  const std::string_view peaks = "from,to,am,pm\n4,1,2,3\n";
  CHECK(demand(peaks, {.columns = {"", "", "pm"}}) == "4>1:3 ");
  CHECK_THROWS_WITH(demand(peaks), ContainsSubstring("columns = from,to,AMOUNT"));
  CHECK_THROWS_WITH(demand("o,d,car_trips,bus_trips\n4,1,2,3\n"),
                    ContainsSubstring("o,d,car_trips"));
  CHECK_THROWS_WITH(demand("0,1,2\n4,1,2\n"), ContainsSubstring("may be a header"));
  CHECK_THROWS_WITH(demand("4,1,2\n3,1,-2\n"), ContainsSubstring("line 2: the amount -2"));
  CHECK_THROWS_WITH(demand("<TOTAL OD FLOW> 9\nOrigin 1\n2 : 4;\n"), ContainsSubstring("cut off"));

  const auto value_of_3 = [](std::string_view text) {
    return read_vertex_values(ScratchFolder().write("list", text), numbered()).entries.at(3);
  };
  CHECK(value_of_3("jobs,ward\n2,3\n") == 2);
  CHECK(value_of_3("beds,node\n2,3\n") == 2);
  CHECK(value_of_3("ward,beds\n3,200\n") == 200);
  CHECK_THROWS_WITH(value_of_3("beds,ward\n2,3\n"), ContainsSubstring("columns = VERTEX,VALUE"));
}

TEST_CASE("coordinates go by their names, in any plane", "[io]") {
  const auto place = [](std::string_view text, const char* name = "list") {
    const Place found =
        read_coordinates(ScratchFolder().write(name, text), numbered()).entries.at(3);
    return detail::concat(found.longitude, ' ', found.latitude);
  };
  for (const char* const text :
       {"3 8.5 47\n", "y,x,id,street_count\n47,8.5,3,2\n",
        "stop_id,zone_id,stop_lat,stop_lon\n3,1,47,8.5\n",
        "osmid,x,y,lat,lon\n3,480000,5e6,47,8.5\n", "Node Y X ;\n4 47 8.5 ;\n"}) {
    CAPTURE(text);
    CHECK(place(text) == "8.5 47");
  }
  for (const char* const text : {"node\tx\ty\t\n4\t712475\t-2.5\t;\n", "4 712475 -2.5\n",
                                 "NodeID   Xcoord   Ycoord\n4   712475   -2.5\n",
                                 "Node \tX \tY \t;\n4  \t712475 \t \t-2.5 \t \t; \n"}) {
    CAPTURE(text);
    CHECK(place(text, "a_node.tntp") == "712475 -2.5");
  }
  CHECK_THROWS_WITH(place("id,breite,laenge\n3,47,8.5\n"), ContainsSubstring("columns = id,X,Y"));
  const std::string_view spare_stop = "name,lon,lat\nRome,12,42\nOslo,11,60\n";
  CHECK(read_coordinates(ScratchFolder().write("list", spare_stop), named()).entries[2].latitude ==
        60);
}

TEST_CASE("a GMNS zone stands for its node, and not for the node of its number", "[io]") {
  ScratchFolder folder;
  const GraphFile links = read_graph_file(folder.write(
      "link.csv", "link_id,from_node_id,to_node_id,length\n1,0,1,4\n2,2,3,5\n3,3,4,1\n"));
  const QueryFileOptions options{.node_file = links.node_file};
  const auto path = folder.write("demand.csv", "o_zone_id,d_zone_id,volume\n1,2,10\n");
  CHECK(spell_trips(read_demand(path, numbered())) == "1>2:10 ");
  CHECK_THROWS_WITH(read_demand(path, numbered(), options), ContainsSubstring("no node.csv"));
  folder.write("node.csv", "node_id,zone_id,node_type\n0,,\n1,2.0,\n3,1,\n4,1,centroid\n");
  CHECK(spell_trips(read_demand(path, numbered())) == "4>1:10 ");
  CHECK(demand("o_zone_id,d_zone_id,volume\n1,2,10\n", options) == "4>1:10 ");
  CHECK(demand("o_taz,d_taz,volume\n1,2,10\n", options) == "4>1:10 ");
  CHECK(demand("o_node_id,d_node_id,volume\n1,2,10\n", options) == "1>2:10 ");
  folder.write("node.csv", "node_id,zone_id\n1,2\n3,1\n4,1\n");
  CHECK_THROWS_WITH(read_demand(path, numbered()), ContainsSubstring("the zone '1' 2 nodes"));
}

}  // namespace gpusssp::test
