# Sets GPUSSSP_NVCC to the CUDA compiler, if there is one: the one that the user names, or else the
# one that scripts/install-dependencies got, or else the system's. That script also runs this file,
# with `cmake -P`, to learn the compiler's version.

if(CMAKE_CUDA_COMPILER)
  list(GET CMAKE_CUDA_COMPILER 0 named)
elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
  string(REGEX REPLACE " -.*" "" named "$ENV{CUDACXX}")
elseif(CUDAToolkit_ROOT)
  set(named ${CUDAToolkit_ROOT}/bin/nvcc)
elseif(NOT "$ENV{CUDAToolkit_ROOT}" STREQUAL "")
  set(named $ENV{CUDAToolkit_ROOT}/bin/nvcc)
else()
  set(named "")
endif()

if(named)
  find_program(GPUSSSP_NVCC ${named} NO_CACHE)
  if(NOT GPUSSSP_NVCC)
    message(FATAL_ERROR "There is no CUDA compiler at ${named}.")
  endif()
else()
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
  find_program(GPUSSSP_NVCC nvcc NO_CACHE
               HINTS ${checkout}/.deps-cuda/bin PATHS $ENV{CUDA_PATH}/bin /usr/local/cuda/bin)
endif()

if(GPUSSSP_NVCC)
  execute_process(COMMAND ${GPUSSSP_NVCC} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)")
    message(FATAL_ERROR "${GPUSSSP_NVCC} is not nvcc, which gpusssp needs for its device code.")
  endif()
  set(GPUSSSP_NVCC_VERSION ${CMAKE_MATCH_1})
  message(STATUS "gpusssp: CUDA ${GPUSSSP_NVCC_VERSION}, from ${GPUSSSP_NVCC}")
endif()
