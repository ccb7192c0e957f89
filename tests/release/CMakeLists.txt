# What was written against release 646dbd4 must keep working, so these tests use its interface alone
# and do not change with the code. scripts/test-packages runs the Python one.

gpusssp_add_test(release_tests SOURCES library_test.cpp LIBRARIES gpusssp::gpusssp Boost::headers)
if(GPUSSSP_HAS_CUDA)
  target_sources(release_tests PRIVATE collectives_test.cu)
  target_link_libraries(release_tests PRIVATE gpusssp::collective)
endif()

if(GPUSSSP_APPS)
  add_test(NAME "the released flags and files give the released output"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/replay $<TARGET_FILE_DIR:gpusssp_cli>)
endif()
