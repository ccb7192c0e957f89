# Chooses the GPU architectures to build for. Each one costs minutes.

# Sets `result` to the architectures, from sm_75 on, for which this nvcc can write machine code.
function(gpusssp_known_architectures result)
  execute_process(COMMAND ${GPUSSSP_NVCC} --list-gpu-code
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(SORT known COMPARE NATURAL)
  list(FILTER known EXCLUDE REGEX "^([1-6][0-9]|7[0-4])$")
  set(${result} ${known} PARENT_SCOPE)
endfunction()

# Machine code also runs on later GPUs of its major version, such as sm_80's on sm_86 and sm_89.
# For any others the driver compiles the PTX.
function(gpusssp_all_architectures result)
  gpusssp_known_architectures(known)
  set(chosen "")
  foreach(architecture 75 80 90 100 120)
    if(architecture IN_LIST known)
      list(APPEND chosen ${architecture}-real)
    endif()
  endforeach()
  set(${result} ${chosen} 90-virtual PARENT_SCOPE)
endfunction()

# For each GPU in this machine, the latest known architecture that it can run, with PTX.
function(gpusssp_present_architectures result)
  gpusssp_known_architectures(known)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET TIMEOUT 60)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${listing}")
  list(REVERSE known)
  set(chosen "")
  foreach(capability IN LISTS capabilities)
    string(REPLACE "." "" present ${capability})
    foreach(architecture IN LISTS known)
      if(status EQUAL 0 AND architecture LESS_EQUAL present)
        list(APPEND chosen ${architecture})
        break()
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen)
    set(chosen 75)
    message(NOTICE "gpusssp: there is no GPU from sm_75 on here, so this build is for sm_75. Later "
                   "GPUs run it too, but start and solve more slowly than with their own code: "
                   "-DCMAKE_CUDA_ARCHITECTURES=90, say, builds for an H100.")
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  if(GPUSSSP_ALL_ARCHITECTURES)
    gpusssp_all_architectures(CMAKE_CUDA_ARCHITECTURES)
  else()
    gpusssp_present_architectures(CMAKE_CUDA_ARCHITECTURES)
  endif()
endif()
