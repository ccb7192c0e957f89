add_executable(collective_bench main.cu)
target_link_libraries(collective_bench PRIVATE gpusssp::collective)
gpusssp_warnings(collective_bench)
