add_library(gpusssp
  cpu/dijkstra.cpp
  graph/build.cpp
  graph/graph.cpp
  graph/labels.cpp
  solver/solver.cpp
  solver/tree.cpp
  support/memory.cpp
  support/parallel.cpp)
add_library(gpusssp::gpusssp ALIAS gpusssp)
set_target_properties(gpusssp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(gpusssp PUBLIC cxx_std_20)
target_include_directories(gpusssp
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gpusssp PRIVATE Boost::headers Threads::Threads)
gpusssp_warnings(gpusssp)

if(GPUSSSP_HAS_CUDA)
  add_library(gpusssp_collective INTERFACE)
  add_library(gpusssp::collective ALIAS gpusssp_collective)
  target_include_directories(gpusssp_collective
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(gpusssp_collective INTERFACE CCCL::CCCL)
  target_link_libraries(gpusssp PRIVATE gpusssp::collective CUDA::cudart_static)
endif()

if(GPUSSSP_HAS_CUDA AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/gpu/CMakeLists.txt)
  add_subdirectory(gpu)
else()
  target_sources(gpusssp PRIVATE gpu/no_cuda.cpp)
endif()
