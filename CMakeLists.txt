cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  # CMake's -O3 takes a fifth longer to compile, for host code that is a few percent faster. nvcc's
  # level is for host code alone, which in a .cu file does little but start kernels.
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize -DNDEBUG" CACHE STRING "C++ flags for Release")
  set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG" CACHE STRING "CUDA flags for Release")
endif()
project(gpusssp VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact single-source shortest paths on NVIDIA GPUs")

# A part of another project is likely to run on other machines.
string(COMPARE NOTEQUAL ${PROJECT_IS_TOP_LEVEL} ON is_subproject)

option(GPUSSSP_CUDA "Build the GPU backend, if there is a CUDA toolkit" ON)
option(GPUSSSP_ALL_ARCHITECTURES "Build for every GPU, not only those present" ${is_subproject})
option(GPUSSSP_APPS "Build the command line and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GPUSSSP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GPUSSSP_INSTALL "Install the C++ package and the programs" ${PROJECT_IS_TOP_LEVEL})
option(GPUSSSP_MPI "Also build gpusssp::partition and gpusssp-mpi, if there is an MPI library" ON)
option(GPUSSSP_FETCH_CATCH2 "Download Catch2 3 if it is not found" OFF)
option(GPUSSSP_FETCH_CCCL "With CUDA 12, download CCCL 3 if it is not found" ON)
option(GPUSSSP_UNITS "Compile neighbouring files together, in half the time" ON)
option(GPUSSSP_QUICK_TESTS "Compile the C++ tests unoptimised, with a precompiled header" OFF)
option(GPUSSSP_STATIC_LIBARCHIVE "Link libarchive and its decompressors statically" OFF)
option(GPUSSSP_SANITIZE "Build the C++ code with ASan and UBSan" OFF)
option(GPUSSSP_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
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
include(cmake/Sanitizers.cmake)
include(cmake/Units.cmake)
include(cmake/Warnings.cmake)

add_subdirectory(src)

if(GPUSSSP_APPS)
  add_subdirectory(apps)
endif()

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
endif()

if(GPUSSSP_INSTALL)
  include(cmake/Install.cmake)
endif()

if(GPUSSSP_TESTS AND TARGET Catch2::Catch2WithMain)
  enable_testing()
  add_subdirectory(tests)
endif()
