// How the command line speaks of its files, and where it writes them.

#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

TEST_CASE("the summary says which columns were used, and messages name flags", "[cli]") {
  Shell shell;
  shell.write("g.csv", "id,target,source,cost,reverse_cost,km\n1,8,7,4,5,1\n");
  shell.check_failure("$solve g.csv", 2, "--columns source,target,cost");
  const std::string solve = "$solve g.csv --columns source,target,cost --source 8 --target 7";
  CHECK_THAT(shell.output_of(solve),
             ContainsSubstring("to = target, weight = cost, reverse weight = reverse_cost\n"));
  CHECK_THAT(shell.output_of(solve + " --json"), ContainsSubstring(R"("distance":5)"));
  CHECK_THAT(shell.output_of("$solve g.csv --columns 3,2 --directed --json --stats"),
             ContainsSubstring(R"("columns":{"from":"source","to":"target","weight":null)"));
}

TEST_CASE("query files have columns to choose", "[cli]") {
  Shell shell;
  shell.write("trips.csv", "work,home\n2,0\n#3,0\n");
  const Run run =
      shell.run("$solve g.gr --pairs trips.csv --source-column home --target-column 1 -o -");
  CHECK_THAT(run.out, EndsWith("\n0,2,7\n"));
  shell.check_failure("$solve g.gr --sources trips.csv --source-column work --no-comments", 2,
                      "no vertex '#3'");
  shell.check_failure("$solve g.gr --sources trips.csv", 2, "--source-column");
  shell.write("jobs.csv", "vertex,shops,offices\n0,1,2\n");
  shell.check_failure("$solve g.gr --total jobs.csv", 2, "--total-columns vertex,VALUE");
  CHECK_THAT(shell.output_of("$solve g.gr --total jobs.csv --total-columns vertex,offices -o -"),
             EndsWith("\n0,2\n"));
  shell.write("peaks.csv", "from,to,am,pm\n0,2,3,4\n");
  shell.check_failure("$solve g.gr --demand peaks.csv", 2, "--demand-columns from,to,AMOUNT");
  CHECK_THAT(shell.output_of("$solve g.gr --demand peaks.csv --demand-columns from,to,pm --json"),
             ContainsSubstring(R"("demand":4)"));
  shell.check_failure("$solve g.gr --target-column home", 2, "needs --targets");
}

TEST_CASE("query files have the graph's encoding, or one of their own", "[cli]") {
  Shell shell;
  shell.write("utf8.csv", "Zürich;Bern;1.200\n");
  shell.write("western.csv", "Z\xFCrich;Bern;1.200\n");
  shell.write("sources", "Z\xFCrich\n");
  const std::string query = " --sources sources --target Bern --decimal comma --json";
  shell.check_failure("$solve utf8.csv" + query, 2, "--query-encoding");
  for (const char* const graph :
       {"utf8.csv --query-encoding latin1", "western.csv --encoding latin1"}) {
    CHECK_THAT(shell.output_of("$solve " + (graph + query)),
               ContainsSubstring(R"("distance":1200)"));
  }
}

TEST_CASE("/dev/stdout is written in place, and holds nothing but the data", "[cli]") {
  Shell shell;
  shell.write("log", "earlier\n");
  const std::string graph = shell.output_of("gpusssp convert g.gr - --to dimacs");
  CHECK(shell.output_of("gpusssp convert g.gr /dev/stdout --to dimacs >>log; cat log") ==
        "earlier\n" + graph);
  CHECK(shell.output_of("gpusssp convert g.gr /dev/fd/1 --to dimacs | cat") == graph);
  CHECK(shell.output_of("$solve g.gr -o /dev/stdout | cat") == shell.output_of("$solve g.gr -o -"));
  shell.check_failure("$solve g.gr -o /dev/stdout --json", 2, "both want standard output");
}

TEST_CASE("a converted graph keeps all that it had, compressed or redirected", "[cli]") {
  Shell shell;
  shell.write("g.csv", "from,to,time\n=1+1,7,0.5\n7,1,2\n");
  const std::string expected = shell.output_of("$solve g.csv --source 7 -o -");
  CHECK(shell.output_of("gpusssp convert g.csv h.gr >log; $solve - --source 7 -o - <h.gr") ==
        expected);
  CHECK(shell.output_of("gzip h.gr; $solve h.gr.gz --source 7 -o -") == expected);
  CHECK(shell.output_of("gzip h.gr.gpusssp h.gr.labels; $solve h.gr.gz --source 7 -o -") ==
        expected);
  CHECK_THAT(shell.output_of("gpusssp convert g.csv - --to edges"), ContainsSubstring("\"'=1+1\""));
  shell.check_failure("gpusssp convert g.csv - --to galois", 2, "would lose the graph's labels");
  shell.check_failure("gpusssp generate graph500 --scale 4 --to galois -o -", 2,
                      "--weight-type f32");
}

TEST_CASE("a run replaces and removes only the side files of an earlier run", "[cli]") {
  Shell shell;
  shell.write("g.csv", "from,to,time\na,b,1\nb,c,2\n");
  shell.write("d.labels.txt", "0\n1\n");
  CHECK(shell.run("$solve g.gr --sources d.labels.txt -o d.npy").status == 0);
  shell.check_failure("$solve g.csv -o d.npy", 2, "d.labels.txt");
  CHECK(contents_of(shell / "d.labels.txt") == "0\n1\n");

  const std::string twice = "$solve g.csv --source b,a --predecessors -o e.npy";
  CHECK(shell.run(twice + " && " + twice).status == 0);
  shell.check_failure("$solve g.csv --sources e.labels.txt -o e.npy", 2, "overwrite an input");
  CHECK(shell.run("$solve g.csv --sources e.labels.txt --target c -o e.npy").status == 0);
  CHECK(contents_of(shell / "e.labels.txt") == "a\nb\nc\n");
  CHECK(!shell.has("e.predecessors.npy"));

  shell.check_failure("$solve - -o g.csv <g.csv", 2, "overwrite an input");
  shell.check_failure("$solve g.csv -o - >>g.csv", 2, "overwrite an input");
  shell.check_failure("gpusssp convert g.gr g.csv --labels g.csv", 2, "overwrite an input");
}

TEST_CASE("a failed write to standard output stops the run", "[cli]") {
  const Shell shell;
  shell.check_failure("$solve g.gr --source 0,1 --json -o out.csv >/dev/full", 3,
                      "standard output");
  shell.check_failure("$solve g.gr --source 0,1 -o out.csv >/dev/full", 3, "standard output");
  CHECK(!shell.has("out.csv"));
}

TEST_CASE("a pipe gets long output in order, and its closing ends the run", "[cli]") {
  const Shell shell;
  const std::string solve = "$solve big.gr --source 0,1,2,3,4,5,6,7 ";
  CHECK(shell.run("gpusssp generate grid -n 20000 -o big.gr; " + solve + "-o out.csv").status == 0);
  CHECK(shell.run(solve + "-o - | cmp - out.csv").status == 0);
  CHECK_THAT(shell.run("trap '' PIPE; " + solve + "-o - | head -1").err,
             ContainsSubstring("Broken pipe"));
}

TEST_CASE("JSON refuses a label that is not UTF-8, and CSV keeps it", "[cli]") {
  Shell shell;
  shell.write("labels", "K\xF6ln\nLyon\nMainz\nNice\nOslo\n");
  const std::string solve = "$solve g.gr --labels labels ";
  shell.check_failure(solve + "--json", 2, "JSON cannot hold a label that is not UTF-8");
  CHECK_THAT(shell.output_of(solve + "-o -"), ContainsSubstring("K\xF6ln"));
}

TEST_CASE("endless arcs are refused", "[cli]") {
  const Shell shell;
  shell.check_failure("(echo p sp 2 1; yes a 1 2 3) | $solve - --threads 2", 2,
                      "declares 1 arcs, but the file has more");
}

}  // namespace gpusssp::test
