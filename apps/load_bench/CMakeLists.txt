add_executable(gpusssp_load_bench main.cpp)
set_target_properties(gpusssp_load_bench PROPERTIES OUTPUT_NAME gpusssp-load-bench)
target_link_libraries(gpusssp_load_bench PRIVATE gpusssp::gpusssp Threads::Threads)
gpusssp_warnings(gpusssp_load_bench)
