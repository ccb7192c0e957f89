# Turns on the project's warnings for a target's C++ and CUDA sources.
function(gpusssp_warnings target)
  set(host -Wall -Wextra -Wshadow)
  # The host code that nvcc generates does not pass these.
  set(cxx_only -Wpedantic -Wconversion -Wno-sign-conversion -Wold-style-cast -Wnon-virtual-dtor)
  set(nvcc_only "")
  if(GPUSSSP_WERROR)
    list(APPEND host -Werror)
    set(nvcc_only -Werror=all-warnings)
  endif()
  if(GPUSSSP_NVCC_VERSION VERSION_LESS 13)
    # CUDA 12.9 hides anonymous namespaces, and GCC then warns of lambdas that capture their types.
    list(APPEND nvcc_only -Xcompiler=-Wno-attributes)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # At -O1, GCC takes the empty launcher of CUB's scan for an uninitialised one.
    list(APPEND nvcc_only -Xcompiler=-Wno-maybe-uninitialized)
  endif()
  list(JOIN host "," host_through_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host};${cxx_only}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_through_nvcc};${nvcc_only}>")
endfunction()
