# The library does the work, and CLI11 takes long to optimise.
add_compile_options($<$<CONFIG:Release>:-O1>)
add_library(gpusssp_commands OBJECT)
gpusssp_add_unit(gpusssp_commands commands.cpp
  main.cpp
  arguments/*.cpp
  graphs/*.cpp
  ranks/launcher.cpp
  report/*.cpp
  solve/network.cpp
  solve/question.cpp
  solve/raster.cpp
  solve/solve.cpp
  studies/*.cpp)
target_include_directories(gpusssp_commands PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(gpusssp_commands
  PUBLIC gpusssp::gpusssp Threads::Threads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(gpusssp_commands PRIVATE GPUSSSP_VERSION="${PROJECT_VERSION}")
gpusssp_warnings(gpusssp_commands)

add_executable(gpusssp_cli ranks/alone.cpp)
set_target_properties(gpusssp_cli PROPERTIES OUTPUT_NAME gpusssp)
target_link_libraries(gpusssp_cli PRIVATE gpusssp_commands)
gpusssp_warnings(gpusssp_cli)
add_custom_target(gpusssp_programs DEPENDS gpusssp_cli)

if(GPUSSSP_HAS_MPI)
  add_executable(gpusssp_mpi ranks/mpi.cpp solve/partitioned.cpp)
  set_target_properties(gpusssp_mpi PROPERTIES OUTPUT_NAME gpusssp-mpi)
  target_link_libraries(gpusssp_mpi PRIVATE gpusssp_commands gpusssp::partition)
  gpusssp_warnings(gpusssp_mpi)
  add_dependencies(gpusssp_programs gpusssp_mpi)
endif()
