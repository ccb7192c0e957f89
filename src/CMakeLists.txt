# Five units of about equal cost. More would parse the same headers again, and fewer leave cores idle.
add_library(gpusssp)
gpusssp_add_unit(gpusssp graphs.cpp
  graph/graph.cpp graph/*.cpp graph/*/*.cpp io/*/*.cpp support/*.cpp)
if(GPUSSSP_HAS_CUDA)
  set(gpu_engine device/*/*.cpp search/*.cpp search/hierarchy/*.cpp search/hierarchy/*/*.cpp
                 search/raster/gpu_search.cpp search/stepping/*.cpp solver/gpu_engine.cpp)
else()
  set(gpu_engine solver/no_cuda.cpp)
endif()
gpusssp_add_unit(gpusssp solver.cpp
  analysis/*.cpp
  outputs/*.cpp
  outputs/*/*.cpp
  query/*.cpp
  search/dijkstra/*.cpp
  search/potentials/*.cpp
  search/raster/cpu_search.cpp
  search/raster/directions.cpp
  search/raster/given_costs.cpp
  search/raster/grid.cpp
  search/raster/narrows.cpp
  solver/caller_arrays.cpp
  solver/cpu_engine.cpp
  solver/planner.cpp
  solver/potentials.cpp
  solver/solver.cpp
  solver/verifier.cpp
  solver/*/*.cpp
  verify/*.cpp
  ${gpu_engine})
add_library(gpusssp::gpusssp ALIAS gpusssp)
# Its objects are the same whether it is static or shared, so a compiler cache serves both.
set_target_properties(gpusssp PROPERTIES POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL "")
target_compile_features(gpusssp PUBLIC cxx_std_20)
target_include_directories(gpusssp
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gpusssp PRIVATE
  $<BUILD_INTERFACE:Boost::headers> ${GPUSSSP_DECOMPRESSORS} ${GPUSSSP_UTF8PROC} Threads::Threads)
target_link_libraries(gpusssp PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(gpusssp PRIVATE ${GPUSSSP_EXPAT})
target_include_directories(gpusssp SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(gpusssp PRIVATE GPUSSSP_HAS_CUDA=$<BOOL:${GPUSSSP_HAS_CUDA}>)
# A raster's distances have the same bits everywhere only if no product is fused with a sum.
target_compile_options(gpusssp PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
gpusssp_warnings(gpusssp)

if(GPUSSSP_HAS_CUDA)
  add_library(gpusssp_collective INTERFACE)
  add_library(gpusssp::collective ALIAS gpusssp_collective)
  # Not cuda_std_20, which a consumer's CMake 3.25.1 would reject.
  target_compile_options(gpusssp_collective INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  target_include_directories(gpusssp_collective
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(gpusssp_collective INTERFACE CCCL::CCCL)
  if(CUDAToolkit_VERSION VERSION_LESS 12.8)
    # These toolkits lack cuda_fp6.h, and CCCL would take that of a later one in /usr/local/include.
    target_compile_definitions(gpusssp_collective INTERFACE CCCL_DISABLE_NVFP6_SUPPORT)
  endif()
  target_link_libraries(gpusssp PRIVATE $<BUILD_INTERFACE:gpusssp::collective> CUDA::cudart_static)

  gpusssp_add_unit(gpusssp stepping.cu search/stepping/instances/u*.cu)
  gpusssp_add_unit(gpusssp searches.cu
    search/stepping/instances/f*.cu search/raster/*.cu search/tree/*.cu)
  # The partitioned solver's device code is here too. It has no use for MPI, and in a shared build a
  # second copy of CUDA's runtime would not know the first one's state.
  set(partition "")
  if(GPUSSSP_HAS_MPI)
    set(partition search/partition/*.cu)
  endif()
  gpusssp_add_unit(gpusssp passes.cu
    device/*/*.cu outputs/*.cu outputs/*/*.cu search/hierarchy/*.cu search/hierarchy/*/*.cu
    search/local/*.cu ${partition} search/potentials/*.cu)
  # Parsing what CCCL has for these takes a second for each unit.
  foreach(unused FP16_SUPPORT BF16_SUPPORT NVFP8_SUPPORT NVFP6_SUPPORT NVFP4_SUPPORT NVTX)
    target_compile_definitions(gpusssp PRIVATE CCCL_DISABLE_${unused})
  endforeach()
  target_compile_options(gpusssp PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
endif()

if(GPUSSSP_HAS_MPI)
  add_subdirectory(search/partition)
endif()
