add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(load_bench)
add_subdirectory(planning_bench)

if(GPUSSSP_HAS_CUDA)
  add_subdirectory(collective_bench)
  add_subdirectory(upload_bench)
endif()
