gpusssp_add_test(gpu_tests
  SOURCES
    annex_test.cpp
    decisions_test.cpp
    device_test.cpp
    dispatch_test.cpp
    download_test.cpp
    effort_test.cpp
    hierarchy_decisions_test.cpp
    hierarchy_test.cpp
    memory_decisions_test.cpp
    memory_test.cpp
    query_test.cpp
    random_graph_test.cpp
  LIBRARIES gpusssp::gpusssp gpusssp::collective CUDA::cudart_static)
