# A kernel for the driver API to load: compiled to PTX alone, and embedded as a string.
add_library(sort_records_ptx OBJECT recipes/sort_records.cu)
set_target_properties(sort_records_ptx PROPERTIES
  CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 75-virtual)
target_include_directories(sort_records_ptx PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sort_records_ptx PRIVATE gpusssp::collective)
gpusssp_warnings(sort_records_ptx)
cmake_path(GET GPUSSSP_NVCC PARENT_PATH beside_nvcc)
find_program(GPUSSSP_BIN2C bin2c HINTS ${beside_nvcc} ${CUDAToolkit_BIN_DIR} REQUIRED)
add_custom_command(OUTPUT sort_records_ptx.cpp
  COMMAND ${GPUSSSP_BIN2C} --name sort_records_ptx --padd 0
          $<TARGET_OBJECTS:sort_records_ptx> > sort_records_ptx.cpp
  DEPENDS sort_records_ptx $<TARGET_OBJECTS:sort_records_ptx>)

gpusssp_add_test(collective_tests
  SOURCES recipes/block_compaction.cu sort_records_ptx.cpp LIBRARIES gpusssp::collective)
gpusssp_add_unit(collective_tests heap.cu
  heap_buckets_test.cu copy_if_test.cu distribute_test.cu merge_path_test.cu bucket_heap_test.cu)
gpusssp_add_unit(collective_tests merge.cu
  merge_test.cu reduce_test.cu recipes/block_compaction_test.cu recipes/cooperative_merge_test.cu
  recipes/nested_reduction_test.cu)
gpusssp_add_unit(collective_tests sort.cu
  sort_test.cu recipes/sort_records_test.cu recipes/pitched_image_test.cu)

gpusssp_add_test(collective_rdc_tests
  SOURCES recipes/block_compaction.cu recipes/block_compaction_test.cu
  LIBRARIES gpusssp::collective)
set_target_properties(collective_rdc_tests PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gpusssp/collective/*.cuh)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  set(test "${name} gives a C++ compiler one clear error")
  add_test(NAME ${test} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
           -I ${PROJECT_SOURCE_DIR}/include -include ${header} -x c++ /dev/null)
  set_tests_properties(${test} PROPERTIES
    PASS_REGULAR_EXPRESSION "include them from a \\.cu file" FAIL_REGULAR_EXPRESSION "error:.*error:")
endforeach()
