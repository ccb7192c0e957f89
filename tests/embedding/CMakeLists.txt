# Some of these measure the GPU's free memory, or take all of it.
gpusssp_add_test(embedding_tests
  SOURCES boost_graph_test.cpp host_test.cpp
  LIBRARIES gpusssp::gpusssp Boost::headers Threads::Threads
  PROPERTIES RUN_SERIAL ON)

if(GPUSSSP_HAS_CUDA)
  target_sources(embedding_tests PRIVATE
    device_test.cpp huge_test.cpp memory_test.cpp oversize_test.cpp)
  target_link_libraries(embedding_tests PRIVATE CUDA::cudart_static)
endif()
