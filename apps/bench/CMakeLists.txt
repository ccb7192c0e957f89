add_executable(gpusssp_bench main.cpp)
set_target_properties(gpusssp_bench PROPERTIES OUTPUT_NAME gpusssp-bench)
target_link_libraries(gpusssp_bench PRIVATE gpusssp::gpusssp CLI11::CLI11)
gpusssp_warnings(gpusssp_bench)
