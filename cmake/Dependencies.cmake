find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG QUIET)
find_package(LibArchive 3.4 QUIET)
find_package(nlohmann_json 3.10 QUIET)
find_package(ZLIB QUIET)
find_package(BZip2 QUIET)
find_package(LibLZMA QUIET)
# CMake has no module for zstd, and Debian's package of it no dependable configuration file.
find_path(ZSTD_INCLUDE_DIR zstd.h)
find_library(ZSTD_LIBRARY zstd)
# The same goes for utf8proc.
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
find_library(UTF8PROC_LIBRARY utf8proc)
# These two are only headers, and read XML with Expat.
find_path(OSMIUM_INCLUDE_DIR osmium/version.hpp)
find_path(PROTOZERO_INCLUDE_DIR protozero/version.hpp)
find_package(EXPAT QUIET)

set(needed Boost_FOUND LibArchive_FOUND nlohmann_json_FOUND ZLIB_FOUND BZip2_FOUND LibLZMA_FOUND
           ZSTD_INCLUDE_DIR ZSTD_LIBRARY UTF8PROC_INCLUDE_DIR UTF8PROC_LIBRARY OSMIUM_INCLUDE_DIR
           PROTOZERO_INCLUDE_DIR EXPAT_FOUND)
if(GPUSSSP_APPS)
  find_package(CLI11 2.1 QUIET)
  list(APPEND needed CLI11_FOUND)
endif()
set(missing "")
foreach(result IN LISTS needed)
  if(NOT ${result})
    string(REGEX REPLACE "_(FOUND|INCLUDE_DIR|LIBRARY)$" "" name ${result})
    list(APPEND missing ${name})
  endif()
endforeach()
if(missing)
  list(REMOVE_DUPLICATES missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "These libraries are missing, or too old: ${missing}. On Debian and Ubuntu, "
                      "scripts/install-dependencies installs them. docs/installing.md lists them all.")
endif()

include_directories(SYSTEM ${ZSTD_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})

# The shared libarchive also loads libxml2 and ICU, for archive formats that are not used here.
# Its zip reader needs nettle.
if(GPUSSSP_STATIC_LIBARCHIVE)
  set(GPUSSSP_DECOMPRESSORS -l:libarchive.a -l:libnettle.a -l:libbz2.a -l:liblzma.a -l:libzstd.a
                            ZLIB::ZLIB)
  set(GPUSSSP_UTF8PROC -l:libutf8proc.a)
  set(GPUSSSP_EXPAT -l:libexpat.a)
  include_directories(SYSTEM ${EXPAT_INCLUDE_DIRS})
  include_directories(SYSTEM ${LibArchive_INCLUDE_DIRS} ${BZIP2_INCLUDE_DIRS} ${LIBLZMA_INCLUDE_DIRS})
else()
  set(GPUSSSP_DECOMPRESSORS LibArchive::LibArchive ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA
                            $<BUILD_INTERFACE:${ZSTD_LIBRARY}> $<INSTALL_INTERFACE:zstd>)
  set(GPUSSSP_UTF8PROC $<BUILD_INTERFACE:${UTF8PROC_LIBRARY}> $<INSTALL_INTERFACE:utf8proc>)
  set(GPUSSSP_EXPAT EXPAT::EXPAT)
endif()

set(GPUSSSP_HAS_MPI OFF)
if(GPUSSSP_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    set(GPUSSSP_HAS_MPI ON)
  endif()
endif()

if(GPUSSSP_TESTS)
  # Debian 12 packages Catch2 2, which cannot report a test as skipped.
  find_package(Catch2 3.3 QUIET HINTS ${PROJECT_SOURCE_DIR}/.deps)
  if(NOT Catch2_FOUND AND GPUSSSP_FETCH_CATCH2)
    include(FetchContent)
    FetchContent_Declare(Catch2 SYSTEM
      GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.8.0 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
    list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
  elseif(NOT Catch2_FOUND)
    message(NOTICE "gpusssp: leaving out the tests, which need Catch2 3; scripts/test gets it.")
  endif()
endif()
