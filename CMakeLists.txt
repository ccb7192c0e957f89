cmake_minimum_required(VERSION 3.25)
project(gpusssp VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact single-source shortest paths on NVIDIA GPUs")

option(GPUSSSP_CUDA "Build the GPU backend, if there is a CUDA toolkit" ON)
option(GPUSSSP_APPS "Build the command line and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GPUSSSP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GPUSSSP_MPI "Also build gpusssp-mpi, if there is an MPI library" ON)
option(GPUSSSP_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Warnings.cmake)

add_subdirectory(src)

if(GPUSSSP_APPS)
  add_subdirectory(apps)
endif()

if(GPUSSSP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
