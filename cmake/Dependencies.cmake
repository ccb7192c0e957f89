# scripts/install-dependencies installs all of these on Debian and Ubuntu.

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(LibArchive 3.4 REQUIRED)
find_package(ZLIB REQUIRED)

if(GPUSSSP_APPS)
  find_package(CLI11 2.1 REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  if(GPUSSSP_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
  endif()
endif()

if(GPUSSSP_TESTS)
  # Debian 12 and Ubuntu 22.04 package Catch2 2, which cannot report a test as skipped.
  find_package(Catch2 3.3 QUIET)
  if(NOT Catch2_FOUND)
    include(FetchContent)
    FetchContent_Declare(Catch2 SYSTEM
      GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.8.0 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
    list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
  endif()
endif()
