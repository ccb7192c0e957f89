gpusssp_add_test(gpu_tests LIBRARIES gpusssp::gpusssp gpusssp::collective CUDA::cudart_static)
gpusssp_add_unit(gpu_tests searches.cpp
  annex_test.cpp hierarchy_test.cpp query_test.cpp random_graph_test.cpp memory_test.cpp)
gpusssp_add_unit(gpu_tests decisions.cpp
  *decisions_test.cpp device_test.cpp dispatch_test.cpp download_test.cpp effort_test.cpp)
