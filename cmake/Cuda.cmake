# Enables CUDA where it is wanted and present, and says which in GPUSSSP_HAS_CUDA.

set(GPUSSSP_HAS_CUDA OFF)
if(NOT GPUSSSP_CUDA)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)
set(remedy "scripts/install-dependencies cuda gets a compiler, CUDACXX=/path/to/nvcc names one, and \
-DGPUSSSP_CUDA=OFF builds for the CPU alone. For pip, that last option goes in CMAKE_ARGS.")
if(NOT GPUSSSP_NVCC)
  # pip hides all but errors, and the owner of a GPU should not have to guess why it is idle.
  find_program(nvidia_smi nvidia-smi NO_CACHE)
  if(nvidia_smi AND PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "This machine has an NVIDIA driver, but no nvcc. ${remedy}")
  endif()
  message(WARNING "There is no nvcc, so gpusssp is built for the CPU alone. ${remedy}")
  return()
endif()
# In a template, CUDA 12.0 compiles S{.a = 1, .c = 3} as S{.a = 1}, without a word. 12.2 crashes.
if(GPUSSSP_NVCC_VERSION VERSION_LESS 12.4)
  message(FATAL_ERROR "${GPUSSSP_NVCC} is CUDA ${GPUSSSP_NVCC_VERSION}, and gpusssp needs 12.4 or "
                      "later: earlier ones reject or miscompile parts of C++20. ${remedy}")
endif()
set(GPUSSSP_HAS_CUDA ON)

if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
  set(CMAKE_CUDA_COMPILER ${GPUSSSP_NVCC} CACHE FILEPATH "CUDA compiler" FORCE)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
enable_language(CUDA)
message(STATUS "gpusssp: for the architectures ${CMAKE_CUDA_ARCHITECTURES}")

# Only now does this take the headers and the runtime from the compiler's own toolkit.
find_package(CUDAToolkit REQUIRED)

# CMake 3.25.0 and 3.25.1 do not know nvcc's flag for C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

include(${CMAKE_CURRENT_LIST_DIR}/Cccl.cmake)
