#include <string>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The fastest way from a to c takes rows 3 and 0; row 1 is a slower street beside row 3.
class Town : public Shell {
 public:
  explicit Town(Backend backend = Backend::cpu) : Shell(backend) {
    write("t.csv",
          "from,to,time,km,toll\nb,c,3,30,0.5\na,b,5,1,0\na,c,9,2,0\na,b,4,10,1\nd,a,1,1,0\n");
    write("pairs.csv", "source,target\nb,c\na,d\na,c\n");
    write("od.csv", "origin,destination,trips\na,c,10\nb,c,0.1\nc,a,7\na,a,2\n");
    write("xy.csv", "id,lat,lon\na,50,8\nb,51,8.5\nc,52,9\nd,49,7\n");
    write("b", "b\n");
  }

  /// Checked by --verify, and the same without it.
  [[nodiscard]] std::string result(const std::string& options,
                                   const std::string& file = "out.csv") const {
    const std::string command =
        "$solve t.csv --columns from,to,time -o " + file + " >log " + options;
    const std::string verified = output_of(command + " --verify && cat " + file);
    CHECK(output_of(command + " && cat " + file) == verified);
    return output_of("cat " + file);
  }

  [[nodiscard]] std::string json(const std::string& options) const {
    return output_of("$solve t.csv --columns from,to,time --json --verify " + options +
                     " >json && sed 's/,\"backend.*//' json");
  }
};

}  // namespace

BACKEND_TEST_CASE("arcs go by their rows, and sums follow them", "[cli][planning]") {
  const Town town(backend);
  CHECK(
      town.json("--source a --target c --arcs --sum km,toll") ==
      R"({"source":"a","target":"c","distance":7,"path":["a","b","c"],"arcs":[3,0],"sums":{"km":40.0,"toll":1.5})"
      "\n");
  CHECK(town.json("--source c --reverse --target a --arcs") ==
        R"({"source":"c","target":"a","distance":7,"path":["c","b","a"],"arcs":[0,3])"
        "\n");
  CHECK(town.json("--source a --targets b --sum km") ==
        R"({"source":"a","targets":["b"],"distances":[4],"sums":{"km":[10.0]})"
        "\n");
  CHECK(town.result("--source a --arcs --sum km") ==
        "vertex,distance,arc,km\n\"a\",0,,0\n\"b\",4,3,10\n\"c\",7,0,40\n\"d\",inf,,inf\n");
  CHECK(town.result("--pairs pairs.csv --paths --arcs --sum toll") ==
        R"(source,target,distance,path,arcs,toll
"b","c",3,"[""b"",""c""]","[0]",0.5
"a","d",inf,"[]","[]",inf
"a","c",7,"[""a"",""b"",""c""]","[3,0]",1.5
)");
  CHECK_THAT(town.output_of("$solve t.csv --columns 1,2,3 --source a --target c --arcs --sum km"),
             ContainsSubstring("Arcs      3, 0") && ContainsSubstring("km = 40"));
  CHECK_THAT(town.output_of("$solve t.csv --columns 1,2,3 --source a,b --arcs --sum km,toll -o "
                            "o.npy >log && cat o.sums.npy"),
             ContainsSubstring("(2, 4, 2)"));
  CHECK(town.has("o.arcs.npy"));
}

BACKEND_TEST_CASE("no path passes a no-through vertex or a zone", "[cli][planning]") {
  Town town(backend);
  CHECK(town.result("--source a,b --no-through b --reached-only") ==
        "source,vertex,distance\n\"a\",\"a\",0\n\"a\",\"b\",4\n\"a\",\"c\",9\n\"b\",\"b\",0\n\"b\","
        "\"c\",3\n");
  town.write("z_net.tntp",
             "<NUMBER OF NODES> 4\n<FIRST THRU NODE> 4\n<NUMBER OF LINKS> 4\n<END OF METADATA>\n"
             "~ init_node term_node free_flow_time ;\n1 2 1 ;\n2 3 1 ;\n1 4 5 ;\n4 3 5 ;\n");
  town.write("z_trips.tntp",
             "<TOTAL OD FLOW> 9.5\n<END OF METADATA>\n\nOrigin \t1\n 2 : 1.5;  3 : 6.0;\nOrigin "
             "2\n3 : 2\n");
  CHECK(town.output_of("$solve z_net.tntp --demand z_trips.tntp --verify -o -") ==
        "arc,from,to,load\n0,1,2,1.5\n1,2,3,2\n2,1,4,6\n3,4,3,6\n");
}

BACKEND_TEST_CASE("loads follow the input's order, and lost demand is reported",
                  "[cli][planning]") {
  const Town town(backend);
  CHECK(town.result("--demand od.csv") ==
        "arc,from,to,load\n0,\"b\",\"c\",10.1\n1,\"a\",\"b\",0\n2,\"a\",\"c\",0\n3,\"a\",\"b\","
        "10\n4,\"d\",\"a\",0\n");
  CHECK(
      town.json("--demand od.csv") ==
      R"({"pairs":4,"demand":19.1,"cost":70.3,"unserved_demand":7.0,"unserved":[{"source":"c","target":"a","amount":7.0}])"
      "\n");
  CHECK_THAT(town.run("$solve t.csv --columns 1,2,3 --demand od.csv").err,
             ContainsSubstring("a demand of 7") && ContainsSubstring("from c to a"));
}

BACKEND_TEST_CASE("catchments give what they reach, its total, or the nearest few",
                  "[cli][planning]") {
  Town town(backend);
  town.write("jobs.csv", "node,jobs\nb,20\nc,300\nb,1\n");
  CHECK(town.result("--source a,c --cutoff 4 --reached-only") ==
        "source,vertex,distance\n\"a\",\"a\",0\n\"a\",\"b\",4\n\"c\",\"c\",0\n");
  CHECK(town.result("--source a,b --cutoff 4 --total jobs.csv") ==
        "source,total\n\"a\",21\n\"b\",321\n");
  CHECK(town.result("--source a,b --nearest --total jobs.csv") == "total\n321\n");
  CHECK_THAT(town.json("--source a --total jobs.csv"), ContainsSubstring(R"("total":321.0)"));
  CHECK_THAT(town.result("--source a,b,b --k-nearest 2"),
             ContainsSubstring("\"c\",1,3,\"b\"\n\"c\",2,3,\"b\"\n"));
  CHECK(town.result("--source a,c --nearest --cutoff 3 --reached-only") ==
        "vertex,distance,nearest_source\n\"a\",0,\"a\"\n\"c\",0,\"c\"\n");
  CHECK(town.result("--source a,b --k-nearest 2 --reached-only") ==
        "vertex,rank,distance,nearest_source\n\"a\",1,0,\"a\"\n\"b\",1,0,\"b\"\n\"b\",2,4,"
        "\"a\"\n\"c\",1,3,\"b\"\n\"c\",2,7,\"a\"\n");
}

BACKEND_TEST_CASE("routes, catchments and loads can be put on a map", "[cli][planning]") {
  Town town(backend);
  const auto map = [&](const std::string& options) {
    return town.result("--coordinates xy.csv " + options, "out.geojson");
  };
  CHECK(map("--source c --target a --reverse --sum km") ==
        R"({"type":"FeatureCollection","features":[
{"type":"Feature","geometry":{"type":"LineString","coordinates":[[8,50],[8.5,51],[9,52]]},"properties":{"source":"c","target":"a","distance":7,"km":40}}
]}
)");
  CHECK(map("--source a --cutoff 4") == R"({"type":"FeatureCollection","features":[
{"type":"Feature","geometry":{"type":"Point","coordinates":[8,50]},"properties":{"vertex":"a","distance":0}},
{"type":"Feature","geometry":{"type":"Point","coordinates":[8.5,51]},"properties":{"vertex":"b","distance":4}}
]}
)");
  CHECK_THAT(map("--demand od.csv"),
             ContainsSubstring(
                 R"([[8.5,51],[9,52]]},"properties":{"arc":0,"from":"b","to":"c","load":10.1}})"));
  CHECK_THAT(map("--pairs pairs.csv"),
             ContainsSubstring(
                 R"("geometry":null,"properties":{"source":"a","target":"d","distance":null})"));
  town.write("g.co", "c places\np aux sp co 2\nv 1 -73530767 41085396\nv 2 -73500000 41000000\n");
  CHECK_THAT(town.output_of(
                 "$solve g.gr --target 1 --coordinates g.co -o g.geojson >log && cat g.geojson"),
             ContainsSubstring("[[-73.530767,41.085396],[-73.5,41]]"));
  town.write("g_node.tntp", "Node\tX\tY\t;\n1\t-96.7\t43.6\t;\n2\t-96\t43\t;\n");
  CHECK_THAT(
      town.output_of(
          "$solve g.gr --target 1 --coordinates g_node.tntp -o g.geojson >log && cat g.geojson"),
      ContainsSubstring("[[-96.7,43.6],[-96,43]]"));
  town.check_failure("$solve g.gr --coordinates g.co -o h.geojson", 2,
                     "no coordinates for vertex 2");
  CHECK_FALSE(town.has("h.geojson"));
}

TEST_CASE("a planner's bad files and options are refused by their cause", "[cli][planning]") {
  Town town;
  const auto refuses = [&](const std::string& options, const std::string& contents,
                           const std::string& cause) {
    town.write("f", contents);
    town.check_failure("$solve t.csv --columns 1,2,3 " + options, 2, cause);
  };
  refuses("--demand f", "a,c,1\na,b,-1\n", "is negative");
  refuses("--demand f", "<NUMBER OF ZONES> 2\nb : 1;\n", "expected 'Origin N'");
  refuses("--demand f -o o.npy", "a,c,1\n", ".csv or .geojson");
  refuses("--total f", "a,1\nnowhere,2\n", "nowhere");
  refuses("--coordinates f -o o.geojson", "a,690309,1976022\n", "no longitude and latitude");
  refuses("--coordinates f -o o.geojson", "a,1,1\na,1,2\n", "two different places");
  refuses("-o o.geojson", "", "needs --coordinates");
  refuses("--paths", "", "--paths needs");
  refuses("--reached-only -o o.npy", "", "write .csv");
  refuses("--sum width", "", "width");
  town.write("f", "<TOTAL OD FLOW> 50\nOrigin a\nb : 1;\n");
  town.check_failure("$solve t.csv --columns 1,2,3 --demand f", 2,
                     "add up to 1, but <TOTAL OD FLOW> says 50");
}

}  // namespace gpusssp::test
