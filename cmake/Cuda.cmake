# Enables CUDA where it is wanted and present, and says which in GPUSSSP_HAS_CUDA.

set(GPUSSSP_HAS_CUDA OFF)
if(GPUSSSP_CUDA)
  find_package(CUDAToolkit QUIET)
endif()
if(NOT GPUSSSP_CUDA OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  message(NOTICE "gpusssp: building for the CPU only. The GPU backend needs GPUSSSP_CUDA=ON and a "
                 "CUDA toolkit (nvcc on the PATH, or CUDAToolkit_ROOT).")
  return()
endif()
if(CUDAToolkit_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "${CUDAToolkit_NVCC_EXECUTABLE} is CUDA ${CUDAToolkit_VERSION}, and gpusssp "
                      "needs CUDA 12 or later, for C++20 and CCCL 3. Set CUDAToolkit_ROOT to a later "
                      "toolkit in a fresh build folder, or GPUSSSP_CUDA=OFF for the CPU only.")
endif()
set(GPUSSSP_HAS_CUDA ON)

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
enable_language(CUDA)
message(STATUS "gpusssp: CUDA ${CUDAToolkit_VERSION}, for architectures ${CMAKE_CUDA_ARCHITECTURES}")

# CMake 3.25.0 and 3.25.1 do not know nvcc's flag for C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

include(${CMAKE_CURRENT_LIST_DIR}/Cccl.cmake)
