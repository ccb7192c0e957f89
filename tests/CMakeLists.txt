include(Catch)

add_library(gpusssp_test_support OBJECT support/files.cpp support/require_gpu.cpp)
target_include_directories(gpusssp_test_support
  PUBLIC ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gpusssp_test_support PRIVATE
  GPUSSSP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GPUSSSP_HAS_CUDA=$<BOOL:${GPUSSSP_HAS_CUDA}>)
target_link_libraries(gpusssp_test_support PUBLIC Catch2::Catch2WithMain)
if(GPUSSSP_HAS_CUDA)
  target_link_libraries(gpusssp_test_support PRIVATE CUDA::cudart_static)
endif()
gpusssp_warnings(gpusssp_test_support)
# Clang 22 calls the __COUNTER__ in Catch2's macros an extension.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  target_compile_options(gpusssp_test_support PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-Wno-c2y-extensions>)
endif()

# Together these halve the time that a test takes to compile. The library stays optimised.
if(GPUSSSP_QUICK_TESTS)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(gpusssp_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(gpusssp_test_headers PRIVATE gpusssp_test_support)
  gpusssp_warnings(gpusssp_test_headers)  # GCC wants the flags of the files that use the header.
  foreach(header algorithm chrono cmath filesystem functional memory optional span stop_token string
                 variant vector catch2/catch_template_test_macros.hpp
                 catch2/generators/catch_generators.hpp catch2/matchers/catch_matchers_string.hpp)
    target_precompile_headers(gpusssp_test_headers PRIVATE <${header}>)
  endforeach()
endif()

# Builds bin/<name> and gives CTest each of its cases. LIBRARIES defaults to gpusssp::gpusssp, and
# units may follow in place of SOURCES.
function(gpusssp_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;PROPERTIES")
  if(NOT test_LIBRARIES)
    set(test_LIBRARIES gpusssp::gpusssp)
  endif()
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE gpusssp_test_support ${test_LIBRARIES})
  gpusssp_warnings(${name})
  if(GPUSSSP_QUICK_TESTS)
    target_precompile_headers(${name} REUSE_FROM gpusssp_test_headers)
  endif()
  catch_discover_tests(${name} PROPERTIES SKIP_RETURN_CODE 4 ${test_PROPERTIES})
endfunction()

gpusssp_add_test(graph_tests)
gpusssp_add_unit(graph_tests graph.cpp graph/*.cpp)

gpusssp_add_test(io_tests LIBRARIES gpusssp::gpusssp ${GPUSSSP_DECOMPRESSORS})
gpusssp_add_unit(io_tests io.cpp io/*.cpp)
if(GPUSSSP_STATIC_LIBARCHIVE)
  # Its zip writer refers to all its other writers, which would need libxml2.
  target_link_options(io_tests PRIVATE LINKER:--gc-sections)
endif()

gpusssp_add_test(solver_tests)
gpusssp_add_unit(solver_tests queries.cpp
  solver/differential_test.cpp solver/planning_test.cpp solver/potentials_test.cpp
  solver/queries_test.cpp solver/raster_test.cpp solver/real_graphs_test.cpp)
gpusssp_add_unit(solver_tests answers.cpp
  solver/answers_test.cpp solver/edges_test.cpp solver/local_test.cpp solver/plan_test.cpp
  solver/ties_test.cpp solver/verify_test.cpp)
target_compile_options(solver_tests PRIVATE -ffp-contract=off)  # as the library, for rasters

gpusssp_add_test(studies_tests)
gpusssp_add_unit(studies_tests studies.cpp solver/betweenness_test.cpp solver/equilibrium_test.cpp)
gpusssp_add_test(turns_tests SOURCES solver/turns_test.cpp)

add_subdirectory(docs)
add_subdirectory(embedding)

if(GPUSSSP_APPS)
  gpusssp_add_test(cli_tests)
  gpusssp_add_unit(cli_tests cli.cpp cli/*.cpp partition/command_test.cpp)
  add_dependencies(cli_tests gpusssp_programs gpusssp_bench)
endif()

# On its own this is a job of one rank; cli_tests starts larger ones.
if(GPUSSSP_HAS_MPI)
  gpusssp_add_test(partition_tests SOURCES partition/solver_test.cpp LIBRARIES gpusssp::partition)
  if(TARGET cli_tests)
    add_library(faulty_mpi MODULE partition/faulty_mpi.cpp)
    set_target_properties(faulty_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:cli_tests>)
    target_include_directories(faulty_mpi PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(faulty_mpi PRIVATE MPI::MPI_CXX)
    gpusssp_warnings(faulty_mpi)
    add_dependencies(cli_tests partition_tests faulty_mpi)
  endif()
endif()

if(GPUSSSP_FUZZ)
  add_subdirectory(fuzz)
endif()

if(GPUSSSP_HAS_CUDA)
  add_subdirectory(collective)
  add_subdirectory(gpu)
endif()
