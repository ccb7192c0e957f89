#include <string>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;

BACKEND_TEST_CASE("the option --betweenness writes vertices or arcs", "[cli][betweenness]") {
  Shell shell(backend);
  shell.write("t.csv", "from,to,time\na,b,1\nb,d,2\na,c,2\nc,d,1\n");
  shell.write("w.csv", "vertex,people\na,10\n");
  const auto result = [&](const std::string& options) {
    return shell.output_of("$solve t.csv --betweenness --verify -o - " + options);
  };
  CHECK(result("") == "vertex,betweenness\n\"a\",0\n\"b\",0.5\n\"c\",0.5\n\"d\",0\n");
  CHECK_THAT(result("--undirected"), ContainsSubstring("\"a\",1\n\"b\",1\n"));
  CHECK_THAT(result("--cutoff 2"), ContainsSubstring("\"b\",0\n"));
  CHECK(result("--arcs --source-weights w.csv --target d") ==
        "arc,from,to,betweenness\n0,\"a\",\"b\",5\n1,\"b\",\"d\",5\n2,\"a\",\"c\",5\n3,\"c\",\"d\","
        "5\n");
  CHECK_THAT(shell.output_of("$solve t.csv --betweenness --source a,b,c --sample 2 --json"),
             ContainsSubstring("\"searches\":2,"));
  shell.check_failure("$solve t.csv --betweenness --source-weights w.csv -o w.csv", 2, "w.csv");
  shell.check_failure("$solve t.csv --betweenness --arcs -o out.npy", 2, ".csv or .geojson");
}

BACKEND_TEST_CASE("the option --total takes columns, radii and decays", "[cli][totals]") {
  Shell shell(backend);
  shell.write("v.csv", "vertex,jobs,shops\n1,8,1\n3,2,0\n");
  const std::string command = "$solve g.gr --source 0 --total v.csv --verify -o - ";
  CHECK(shell.output_of(command + "--total-columns vertex,jobs,shops --radii 4,8") ==
        "source,total_jobs_4,total_jobs_8,total_shops_4,total_shops_8\n0,8,10,1,1\n");
  CHECK(shell.output_of(command + "--total-columns 1,2 --cutoff 16 --decay linear,inverse") ==
        "source,total_linear,total_inverse\n0,7,2.25\n");
  shell.check_failure(command + "--total-columns 1,2 --decay linear", 2, "finite radius");
}

BACKEND_TEST_CASE("the option --equilibrium evens out two roads", "[cli][equilibrium]") {
  Shell shell(backend);
  shell.write("t.csv", "from,to,time,capacity,toll\na,b,8,8,1\na,b,16,16,0\n");
  shell.write("cars.csv", "origin,destination,trips\na,b,16\n");
  shell.write("vans.csv", "origin,destination,trips\na,b,2\n");
  const std::string command =
      "$solve t.csv --columns from,to,time --equilibrium --demand cars.csv --alpha 1 --beta 1 ";
  const auto result = [&](const std::string& options) {
    return shell.output_of(command + options);
  };
  CHECK(result("-o - --save state.csv") ==
        "arc,from,to,load,cost\n0,\"a\",\"b\",12,20\n1,\"a\",\"b\",4,20\n");
  CHECK_THAT(result("--json --start state.csv"),
             ContainsSubstring(R"({"gap":0.0,"iterations":1,"objective":240.0,)"));
  CHECK_THAT(result("-o - --fixed-cost '4*toll' --start state.csv"), ContainsSubstring(",10,22\n"));
  CHECK(result("-o - --class vans.csv,cars=8,closed=toll") ==
        "arc,from,to,load,cost,load_demand,cost_demand,load_vans,cost_vans\n"
        "0,\"a\",\"b\",16,24,16,24,0,inf\n1,\"a\",\"b\",16,32,0,32,2,32\n");
  CHECK(result("--select-link 1 --pairs-output pairs.csv >log && cat pairs.csv") ==
        "origin,destination,trips,cost,time,selected\n\"a\",\"b\",16,20,20,4\n");

  shell.check_failure(command + "--max-iterations 1", 1, "the gap is still");
  shell.check_failure(command + "--capacity 0", 2, "capacity 0");
  shell.check_failure(command + "--capacity 2*lanes", 2, "lanes");
  shell.check_failure(command + "--fixed-cost ''", 2, "no formula");
  shell.check_failure(command + "--start t.csv", 2, "what --save wrote");
  shell.check_failure(command + "--select-link 2", 2, "from 0 to 1");
  shell.check_failure(command + "--save cars.csv", 2, "cars.csv");
  shell.check_failure("$solve t.csv --equilibrium", 2, "needs --demand");
}

TEST_CASE("another network's trip table is refused", "[cli][equilibrium]") {
  Shell shell;
  const auto write_network = [&](const std::string& link) {
    shell.write("net.tntp",
                "<NUMBER OF ZONES> 3\n<NUMBER OF NODES> 3\n<NUMBER OF LINKS> 2\n<END OF "
                "METADATA>\n1 2 9 1 1 0 1 ;\n" +
                    link + " 9 1 1 0 1 ;\n");
  };
  const std::string trips = "<END OF METADATA>\nOrigin 1\n2 : 5;\n";
  const std::string command = "$solve net.tntp -o - --demand trips.tntp";
  write_network("2 3");
  shell.write("trips.tntp", "<NUMBER OF ZONES> 3\n" + trips);
  CHECK_THAT(shell.output_of(command), ContainsSubstring("0,1,2,5\n"));
  shell.write("trips.tntp", "<NUMBER OF ZONES> 2\n" + trips);
  shell.check_failure(command, 2, "a network of 2 zones, but the graph has 3");
  shell.check_failure(command + " --equilibrium", 2, "a network of 2 zones");
  // Where the nodes are not 1 to n, as in Munich, the number says nothing of the zones' ids.
  write_network("2 75674");
  CHECK_THAT(shell.output_of(command), ContainsSubstring("0,1,2,5\n"));
}

}  // namespace gpusssp::test
