add_executable(gpusssp_bench main.cpp)
gpusssp_add_unit(gpusssp_bench benchmarks.cpp load.cpp modes.cpp planning.cpp search.cpp workload.cpp)
set_target_properties(gpusssp_bench PROPERTIES OUTPUT_NAME gpusssp-bench)
target_link_libraries(gpusssp_bench PRIVATE gpusssp::gpusssp CLI11::CLI11 Threads::Threads)
target_compile_definitions(gpusssp_bench PRIVATE GPUSSSP_HAS_CUDA=$<BOOL:${GPUSSSP_HAS_CUDA}>)
gpusssp_warnings(gpusssp_bench)

if(GPUSSSP_HAS_CUDA)
  target_sources(gpusssp_bench PRIVATE collectives.cu upload.cpp)
  # The host code of CUB and Thrust, which this times, gets the level that their users would give it.
  string(REPLACE -O1 -O3 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
  target_link_libraries(gpusssp_bench PRIVATE gpusssp::collective CUDA::cudart_static)
endif()
