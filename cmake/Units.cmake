# Most of a file's compile time goes to headers and templates that its neighbours use too, so
# neighbours compile together, as one unit. CMake's UNITY_BUILD does that for CUDA only from 3.31.

# The compiler takes up to 2.5 GB for a unit, so Ninja starts no more at once than fit in memory.
if(PROJECT_IS_TOP_LEVEL AND GPUSSSP_UNITS)
  cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
  math(EXPR most_at_once "${megabytes} / 2500")
  if(most_at_once EQUAL 0)
    set(most_at_once 1)
  endif()
  list(APPEND CMAKE_JOB_POOLS units=${most_at_once})
  set(CMAKE_JOB_POOL_COMPILE units)
endif()

# Adds the files that match the patterns to a target, in that order. `unit` is a name that ends in
# .cpp or .cu. A file that instantiates a whole class comes before any that adds members to it.
function(gpusssp_add_unit target unit)
  set(sources "")
  foreach(pattern IN LISTS ARGN)
    file(GLOB matches CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
    if(NOT matches)
      message(FATAL_ERROR "No file matches ${pattern}")
    endif()
    list(APPEND sources ${matches})
  endforeach()
  list(REMOVE_DUPLICATES sources)
  if(NOT GPUSSSP_UNITS)
    target_sources(${target} PRIVATE ${sources})
    return()
  endif()
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n#undef GPUSSSP_INSTANTIATE\n")
  list(JOIN sources "" text)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/units/${unit})
  file(CONFIGURE OUTPUT ${path} CONTENT "@text@" @ONLY)
  target_sources(${target} PRIVATE ${path})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  # GCC takes an included file for a header, whose classes should not use private types.
  set(quiet -Wno-subobject-linkage)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_source_files_properties(${path} PROPERTIES
      COMPILE_OPTIONS $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=${quiet},${quiet}>)
  endif()
endfunction()
