#include <string>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

BACKEND_TEST_CASE("the summary tells a person what was found", "[cli]") {
  const Shell shell(backend);
  CHECK_THAT(shell.output_of("$solve g.gr --verify --stats --repeat 2"),
             ContainsSubstring("5 vertices, 4 arcs") &&
                 ContainsSubstring("0 is the file's vertex 1") &&
                 ContainsSubstring("Reached   4 of 5") && ContainsSubstring("Farthest  8") &&
                 ContainsSubstring("Checksum  19") && ContainsSubstring("Verified") &&
                 ContainsSubstring("-o distances.csv"));
  CHECK_THAT(shell.output_of("$solve g.gr --target 3"),
             ContainsSubstring("Distance  8") && ContainsSubstring("0 > 1 > 2 > 3"));
}

BACKEND_TEST_CASE("JSON has one object for each search", "[cli]") {
  Shell shell(backend);
  shell.write("targets", "3\n4\n");
  shell.write("pairs", "1 3\n3 0\n");
  const auto json = [&](const std::string& options) {
    return shell.output_of("$solve g.gr --json --verify " + options +
                           " >json && sed 's/,\"backend.*//' json");
  };
  CHECK(json("--source 1,4 --source 1") == R"({"source":1,"reached":3,"max_distance":4,"checksum":7
{"source":4,"reached":1,"max_distance":0,"checksum":0
{"source":1,"reached":3,"max_distance":4,"checksum":7
)");
  CHECK_THAT(contents_of(shell / "json"),
             ContainsSubstring(backend == Backend::gpu ? R"("backend":"gpu","solve_ms":)"
                                                       : R"("backend":"cpu","solve_ms":)") &&
                 EndsWith("\"id_base\":0,\"verified\":true}\n"));
  CHECK(json("--source 1,5 --target 4 --one-based") ==
        R"({"source":1,"target":4,"distance":8,"path":[1,2,3,4]
{"source":5,"target":4,"distance":null,"path":[]
)");
  CHECK(json("--source 0,2 --nearest") ==
        "{\"sources\":[0,2],\"reached\":4,\"max_distance\":4,\"checksum\":5\n");
  CHECK(json("--source 0,2 --nearest --target 3") ==
        "{\"sources\":[0,2],\"target\":3,\"distance\":1,\"path\":[2,3]\n");
  CHECK(json("--targets targets") == "{\"source\":0,\"targets\":[3,4],\"distances\":[8,null]\n");
  CHECK(json("--source 0,2 --nearest --targets targets --paths") ==
        R"({"sources":[0,2],"targets":[3,4],"distances":[1,null],"nearest_sources":[2,null],)"
        "\"paths\":[[2,3],[]]\n");
  CHECK(json("--pairs pairs --repeat 2") == R"({"source":1,"target":3,"distance":4
{"source":3,"target":0,"distance":null
)");
}

BACKEND_TEST_CASE("the hierarchy changes no answer, and its time is reported", "[cli]") {
  const Shell shell(backend);
  for (const std::string mode : {"auto", "on", "off"}) {
    CHECK_THAT(
        shell.output_of("$solve g.gr --json --verify --hierarchy " + mode),
        ContainsSubstring(R"("checksum":19,)") &&
            ContainsSubstring(mode == "off" ? R"("hierarchy_ms":0.0,)" : R"("hierarchy_ms":)"));
  }
}

BACKEND_TEST_CASE("CSV holds what each query asks for", "[cli]") {
  Shell shell(backend);
  shell.write("one.ss", "p aux sp ss 1\ns 3\n");
  shell.write("targets", "3\n4\n3\n");
  const auto csv = [&](const std::string& options) {
    return shell.output_of("$solve g.gr -o - --verify " + options);
  };
  CHECK(csv("--predecessors") ==
        "vertex,distance,predecessor\n0,0,\n1,4,0\n2,7,1\n3,8,2\n4,inf,\n");
  CHECK(csv("--cutoff 7") == "vertex,distance\n0,0\n1,4\n2,7\n3,inf\n4,inf\n");
  CHECK(csv("--cutoff 6.9") == "vertex,distance\n0,0\n1,4\n2,inf\n3,inf\n4,inf\n");
  CHECK(csv("--source 2 --reverse") == "vertex,distance\n0,7\n1,3\n2,0\n3,inf\n4,inf\n");
  CHECK_THAT(csv("--sources one.ss"), StartsWith("source,vertex,distance\n2,0,inf\n"));
  CHECK(csv("--source 0,2,0 --nearest") ==
        "vertex,distance,nearest_source\n0,0,0\n1,4,0\n2,0,2\n3,1,2\n4,inf,\n");
  CHECK(csv("--source 2,1 --targets targets") ==
        "source,target,distance\n2,3,1\n2,4,inf\n2,3,1\n1,3,4\n1,4,inf\n1,3,4\n");
  CHECK(csv("--source 2,1 --targets targets --nearest") ==
        "source,target,distance\n2,3,1\n,4,inf\n2,3,1\n");
}

BACKEND_TEST_CASE("an edge list's vertices go by their labels", "[cli]") {
  Shell shell(backend);
  shell.write("towns.csv", "from,to,km\nOslo,\"Paris, TX\",0.1\n\"Paris, TX\",Bern,0.2\n");
  CHECK(shell.output_of("$solve towns.csv --source Oslo -o -") ==
        "vertex,distance\n\"Bern\",0.30000000000000004\n\"Oslo\",0\n\"Paris, TX\",0.1\n");
  CHECK_THAT(
      shell.output_of(
          "$solve towns.csv --source 'Paris, TX' --target Bern --weight-type f32 --json"),
      StartsWith(
          R"({"source":"Paris, TX","target":"Bern","distance":0.2,"path":["Paris, TX","Bern"])") &&
          !ContainsSubstring("id_base"));
  CHECK_THAT(shell.output_of("echo 5000000000 7 | $solve - --json"), StartsWith("{\"source\":7,"));
}

BACKEND_TEST_CASE("check files and arrays go where --output says", "[cli]") {
  Shell shell(backend);
  shell.write("q.p2p", "p aux sp p2p 2\nq 1 4\nq 4 1\n");
  CHECK(shell.output_of("$solve g.gr --pairs q.p2p -o out.chk >log && cat out.chk") ==
        "p chk sp p2p gpusssp\nf g.gr q.p2p\ng 5 4 1 9\nd 1 4 8\nd 4 1 inf\n");
  CHECK_THAT(shell.output_of("$solve g.gr --source 0,1 -o out.chk >log && cat out.chk"),
             EndsWith("D 0\nd 1 19\nd 2 7\n"));
  CHECK_THAT(
      shell.output_of("$solve g.gr --source 0,1 --predecessors -o out.npy >log && cat out.npy"),
      ContainsSubstring("(2, 5)"));
  CHECK(shell.has("out.predecessors.npy"));
}

BACKEND_TEST_CASE("Ctrl-C gives status 130 and no output", "[cli]") {
  Shell shell(backend);
  shell.write("out.csv", "old");
  CHECK(shell.run("timeout --preserve-status -s INT 1.5 $solve g.gr --repeat 2000000000 -o out.csv")
            .status == 130);
  CHECK(shell.output_of("cat out.csv; ls -A") == "oldg.gr\nout.csv\n");
}

TEST_CASE("only a tiny job does without asking for a GPU", "[cli]") {
  const Shell shell;
  const Run tiny = shell.run("gpusssp g.gr");
  CHECK_THAT(tiny.out, ContainsSubstring("on the CPU") && ContainsSubstring("a job this small"));
  CHECK(tiny.err.empty());
  for (const std::string command :
       {"gpusssp g.gr --repeat 1", "gpusssp g.gr --hierarchy on", "cat g.gr | gpusssp -",
        "yes 0 | head -n 60000 >many; gpusssp g.gr --sources many --json >found"}) {
    const Run run = shell.run("export CUDA_VISIBLE_DEVICES=; " + command);
    CHECK_THAT(run.err, ContainsSubstring("on the CPU with Boost.Graph"));
    CHECK_THAT(run.out, !ContainsSubstring("a job this small"));
  }
}

TEST_CASE("notices go to standard error", "[cli]") {
  Shell shell;
  shell.write("list", "1\n");
  const Run run = shell.run("CUDA_VISIBLE_DEVICES= gpusssp g.gr --sources list --json --verify");
  CHECK_THAT(run.out, StartsWith("{\"source\":1,") && ContainsSubstring("\"cpu\""));
  CHECK_THAT(run.err,
             ContainsSubstring("on the CPU with Boost.Graph") && ContainsSubstring("count from 0"));
  // Nothing is in doubt where the user has chosen, or the graph's own file counts from 0.
  CHECK(shell.run("$solve g.gr --sources list --one-based").err.empty());
  CHECK(shell.run("gpusssp convert g.gr own.gr && $solve own.gr --sources list").err.empty());
  CHECK_THAT(shell.run("$solve g.gr -o -").err, ContainsSubstring("Checksum"));
}

TEST_CASE("the README's sample solves", "[cli]") {
  CHECK_THAT(Shell().output_of("$solve --verify '" + absolute(data_file("town.gr")).string() + "'"),
             ContainsSubstring("Reached   400 of 400"));
}

}  // namespace gpusssp::test
