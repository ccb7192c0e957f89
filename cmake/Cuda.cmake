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
set(GPUSSSP_HAS_CUDA ON)

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
# sm_80's code also runs on sm_86 and sm_89, and the driver compiles the PTX for newer GPUs.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 90-virtual)
endif()
enable_language(CUDA)

# CMake 3.25.0 and 3.25.1 do not know nvcc's flag for C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

find_package(CCCL CONFIG REQUIRED
             HINTS ${CUDAToolkit_LIBRARY_DIR}/cmake ${CUDAToolkit_LIBRARY_ROOT}/lib64/cmake)
