# Finds CCCL (CUB, Thrust and libcu++), version 3 or later. CUDA 13 comes with it. CUDA 12 comes with
# version 2, but can use a separate 3.

set(toolkit_packages ${CUDAToolkit_LIBRARY_DIR}/cmake ${CUDAToolkit_LIBRARY_ROOT}/lib64/cmake)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
  find_package(CCCL CONFIG REQUIRED HINTS ${toolkit_packages})
  return()
endif()

find_package(CCCL 3 CONFIG QUIET HINTS ${PROJECT_SOURCE_DIR}/.deps-cccl)
if(CCCL_FOUND)
  return()
endif()
set(reason "CUDA ${CUDAToolkit_VERSION} comes with CCCL 2, and gpusssp needs CCCL 3")
set(remedy "To use a copy that you have, set CCCL_ROOT to it.")
if(NOT GPUSSSP_FETCH_CCCL)
  message(FATAL_ERROR "${reason}. GPUSSSP_FETCH_CCCL=ON downloads it. ${remedy}")
endif()

message(NOTICE "gpusssp: ${reason}, so it downloads 3.0.1. ${remedy}")
include(FetchContent)
# The headers are all that we need, so SOURCE_SUBDIR names a folder with nothing to build.
FetchContent_Declare(gpusssp_cccl
  URL https://github.com/NVIDIA/cccl/archive/refs/tags/v3.0.1.tar.gz
  URL_HASH SHA256=8dbb11d6b1b16c84ed8511cf5e816d797598f627dbe8960a3aab0c9214aa308b
  SOURCE_SUBDIR lib/cmake)
FetchContent_MakeAvailable(gpusssp_cccl)
find_package(CCCL 3 CONFIG REQUIRED PATHS ${gpusssp_cccl_SOURCE_DIR} NO_DEFAULT_PATH)
