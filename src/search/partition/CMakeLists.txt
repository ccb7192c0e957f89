# A library of its own, so that only its users need MPI.
add_library(gpusssp_partition communicator.cpp cuda_aware.cpp solver.cpp)
add_library(gpusssp::partition ALIAS gpusssp_partition)
set_target_properties(gpusssp_partition PROPERTIES EXPORT_NAME partition POSITION_INDEPENDENT_CODE ON)
target_include_directories(gpusssp_partition PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(gpusssp_partition PRIVATE GPUSSSP_HAS_CUDA=$<BOOL:${GPUSSSP_HAS_CUDA}>)
target_link_libraries(gpusssp_partition PUBLIC gpusssp::gpusssp MPI::MPI_CXX)
gpusssp_warnings(gpusssp_partition)
if(NOT GPUSSSP_INSTALL)
  set_target_properties(gpusssp_partition PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# In a shared build, a second copy of CUDA's runtime would not know the first one's state. So the
# device code, which has no use for MPI, goes with the rest of it.
if(GPUSSSP_HAS_CUDA)
  target_sources(gpusssp PRIVATE device_search.cu)
endif()
