#include <string>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// In a plane, a - b - c lie 1000 apart on a line, and d lies beside b. The places are on a - b, a
/// quarter of the way from each end, and halfway from b to c.
class Streets : public Shell {
 public:
  explicit Streets(Backend backend = Backend::cpu) : Shell(backend) {
    write("t.csv", "from,to,time\na,b,10\nb,c,20\nb,d,3\n");
    write("xy.csv", "id,x,y\na,0,0\nb,1000,0\nc,2000,0\nd,1000,1000\n");
    write("places.csv", "id,x,y\n=p,250,-3\nq,750,4\nr,1500,5\n");
  }

  [[nodiscard]] std::string result(const std::string& options) const {
    return output_of("$solve t.csv --undirected --verify -o - " + options);
  }
};

}  // namespace

BACKEND_TEST_CASE("places name the rows and columns of a matrix", "[cli][places]") {
  const Streets streets(backend);
  const std::string options = "--coordinates xy.csv --sources places.csv --targets places.csv ";
  CHECK_THAT(streets.result(options + "--snapped snapped.csv"),
             ContainsSubstring(R"("'=p","q",5)"
                               "\n"
                               R"("'=p","r",17.5)") &&
                 ContainsSubstring(R"("q","'=p",5)"));
  CHECK_THAT(streets.output_of("cat snapped.csv"),
             ContainsSubstring("id,lon,lat,snap_metres\n\"'=p\",250,0,3\n\"q\",750,0,4\n"));
  CHECK(streets.output_of("$solve t.csv --undirected -o m.npy >log " + options +
                          "&& cat m.row_labels.txt") == "=p\nq\nr\n");
  CHECK_THAT(streets.output_of("$solve t.csv --undirected --json " + options),
             ContainsSubstring(R"({"id":"r","lon":1500.0,"lat":0.0,"snap_metres":5.0})"));
}

BACKEND_TEST_CASE("the option --places gives its ids to every other query", "[cli][places]") {
  Streets streets(backend);
  const std::string options = "--coordinates xy.csv --places places.csv ";
  CHECK_THAT(streets.result(options + "--source r --target q --paths"),
             ContainsSubstring(R"(12.5,"[""r"",""b"",""q""]")"));
  CHECK_THAT(streets.result(options + "--source q,r --nearest"),
             ContainsSubstring(R"("c",10,"r")"));
  // The first place reaches no vertex, and none does with the lower cutoff.
  streets.write("two", "r\nq\n");
  CHECK(streets.result(options + "--sources two --cutoff 3 --reached-only") ==
        "source,vertex,distance\n\"q\",\"b\",2.5\n");
  CHECK(streets.result(options + "--sources two --cutoff 1 --reached-only") ==
        "source,vertex,distance\n");
  streets.write("od.csv", "origin,destination,trips\nq,r,7\n");
  CHECK_THAT(streets.result(options + "--demand od.csv"), ContainsSubstring(R"(1,"b","c",7)"));
  streets.check_failure("$solve t.csv --undirected --source a " + options, 2, "with --places");
}

TEST_CASE("a file of vertices stays one beside their coordinates", "[cli][places]") {
  Streets streets;
  streets.write("nodes.csv", "name,node,lon,lat\nhome,c,1,1\n");
  for (const std::string file : {"nodes.csv", "xy.csv"}) {
    CHECK_THAT(streets.result("--coordinates xy.csv --target a --paths --sources " + file),
               ContainsSubstring(R"("c","a",30,"[""c"",""b"",""a""]")"));
  }
}

TEST_CASE("places whose ids resemble vertices are not taken for them", "[cli][places]") {
  Streets streets;
  const std::string options = "--coordinates xy.csv --target a ";
  streets.write("stops.csv", "stop_id,x,y\nc,500,0\n");
  CHECK_THAT(streets.result(options + "--sources stops.csv"), ContainsSubstring(R"("c","a",5)"));

  const std::string solve = "$solve t.csv --undirected ";
  for (const char* const table :
       {"id;Hoch;Rechts\nc;100,25;1500,5\n", "WKT,id\nPOINT (1500.5 100.25),c\n"}) {
    streets.write("f", table);
    streets.check_failure(solve + options + "--sources f", 2, "--place-columns");
    CHECK_THAT(streets.result(options + "--sources f --source-column id"),
               ContainsSubstring(R"("c","a",30)"));
  }

  const std::string totals =
      "--coordinates xy.csv --sources places.csv --total f --total-columns 1,4";
  streets.write("f", "id,x,y,jobs\nc,1500.5,100.25,7\n");
  streets.check_failure(solve + totals, 2, "values belong to vertices");
  for (const char* const table :
       {"vertex,x,y,jobs\nc,1500.5,100.25,7\n", "id,x,y,jobs\nd,1000.00,1000.00,7\n"}) {
    streets.write("f", table);
    CHECK_THAT(streets.result(totals), ContainsSubstring(R"("q",7)"));
  }
}

TEST_CASE("without the graph's coordinates, running numbers are no vertices", "[cli][places]") {
  Shell shell;
  const std::string command = "$solve g.gr --target 3 -o - --sources f";
  shell.write("f", "id,lon,lat\n1,8.5,47.4\n");
  shell.check_failure(command, 2, "--source-column");
  shell.check_failure(command, 2, "needs --coordinates");
  CHECK_THAT(shell.output_of(command + " --source-column id"), ContainsSubstring("1,3,4\n"));
  shell.write("f", "node,lon,lat\n1,8.5,47.4\n");
  CHECK_THAT(shell.output_of(command), ContainsSubstring("1,3,4\n"));
  shell.write("t.csv", "from,to,time\n25291537,25291550,4\n");
  shell.write("f", "id,lon,lat\n25291537,8.5,47.4\n");
  CHECK_THAT(shell.output_of("$solve t.csv -o - --sources f"), ContainsSubstring("25291550,4\n"));
}

TEST_CASE("with places, --verify says what it leaves unchecked", "[cli][places]") {
  const Streets streets;
  const std::string command = "$solve t.csv --undirected --verify --sum time ";
  const std::string places = "--coordinates xy.csv --places places.csv --source q --target r";
  CHECK_THAT(streets.output_of(command + places), ContainsSubstring("Unchecked paths, arcs, sums"));
  CHECK_THAT(streets.output_of(command + places + " --json"),
             ContainsSubstring(R"("verified":true,"unchecked":["paths","arcs","sums"])"));
  CHECK_THAT(streets.output_of(command + "--source a --target c --json"),
             !ContainsSubstring("unchecked"));
}

TEST_CASE("beside --places, a table has its own places", "[cli][places]") {
  Streets streets;
  streets.write("depots.csv", "id,x,y\nq,2000,0\n");
  CHECK_THAT(streets.result("--coordinates xy.csv --places places.csv --sources depots.csv "
                            "--targets places.csv"),
             ContainsSubstring(R"("q","q",22.5)"));
}

BACKEND_TEST_CASE("the option --turns takes a planner's table", "[cli][places]") {
  Streets streets(backend);
  for (const char* const table :
       {"a,b,c,inf\nd,b,c,0.5\n", "Penalty;Via;To;From\nInf;b;c;a\n0,5;b;c;d\n"}) {
    streets.write("turns.csv", table);
    CHECK_THAT(streets.result("--turns turns.csv --source a --target c --paths"),
               ContainsSubstring(R"(36.5,"[""a"",""b"",""d"",""b"",""c""]")"));
  }
}

BACKEND_TEST_CASE("a map's lines follow its streets", "[cli][places]") {
  Shell shell(backend);
  shell.write("map.osm", R"(<osm version="0.6"><node id="1" lon="0" lat="0"/>
    <node id="2" lon="0" lat="0.001"/><node id="3" lon="0.001" lat="0.001"/>
    <way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/></way></osm>)");
  shell.write("od.csv", "origin,destination,trips\n1,3,5\n");
  for (const std::string query : {"--source 1 --target 3", "--source 3 --target 1 --reverse",
                                  "--source 1 --predecessors", "--demand od.csv"}) {
    CHECK_THAT(shell.output_of("$solve map.osm -o o.geojson >log " + query + " && cat o.geojson"),
               ContainsSubstring("[[0,0],[0,0.001],[0.001,0.001]]"));
  }
  CHECK_THAT(shell.output_of("gpusssp info map.osm"), ContainsSubstring("0 conditional tags"));
  CHECK(shell.output_of("$solve map.osm -o - --speeds 'track=5, primary =20'") ==
        shell.output_of("$solve map.osm -o - --speeds primary=20"));
}

TEST_CASE("bad places and turns are refused by their cause", "[cli][places]") {
  Streets streets;
  streets.write("degrees.csv", "id,lon,lat\na,8,47\nb,8.01,47\nc,8.02,47\nd,8.01,47.01\n");
  const auto refuses = [&](const std::string& options, const std::string& contents,
                           const std::string& cause) {
    streets.write("f", contents);
    streets.check_failure("$solve t.csv --undirected " + options, 2, cause);
  };
  const std::string places = "--coordinates degrees.csv --sources f";
  refuses(places, "id,lon,lat\nhome,47,8\n", "swapped");
  refuses(places, "id,lon,lat\nhome,9,47\n", "--max-snap");
  refuses(places, "id,lon,lat\np,8,47\nhome,8,\n", "latitude of place 'home' is empty");
  refuses(places, "id,lon,lat\nhome,8 E,47 N\n", "longitude of place 'home'");
  refuses(places, "id,lon,lat\np,8,47\np,8.01,47\n", "two different places");
  refuses(places, "id,from_lon,from_lat,to_lon,to_lat\np,8,47,8,47\n", "--place-columns");
  refuses(places + " --snapped f", "id,lon,lat\np,8,47\n", "name f");
  refuses(places + " --target home", "id,lon,lat\nhome,8,47\n", "--places FILE");
  refuses("--sources f", "id,lon,lat\nhome,8,47\n", "needs --coordinates");
  refuses("--turns f", "a,b,c,-1\n", "a ban is written inf");
  refuses("--turns f", "a,b,c\n", "a cost or inf");
  refuses("--turns f", "from,via,to,banned\na,b,c,1\n", "--turn-columns");
  refuses("--turns f", "a,c,b,1\n", "needs an arc from a to c");
  refuses("--turns f", "a,b,c,1\na,b,c,2\n", "two costs");
}

}  // namespace gpusssp::test
