# A relocatable package: the library, its headers, the programs, and what find_package reads.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries gpusssp)
if(GPUSSSP_HAS_CUDA)
  set_target_properties(gpusssp_collective PROPERTIES EXPORT_NAME collective)
  list(APPEND libraries gpusssp_collective)
endif()
install(TARGETS ${libraries} EXPORT gpusssp-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gpusssp TYPE INCLUDE)

foreach(program gpusssp_cli gpusssp_mpi)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gpusssp)
install(EXPORT gpusssp-targets NAMESPACE gpusssp:: DESTINATION ${package_dir})
if(GPUSSSP_HAS_MPI)
  install(TARGETS gpusssp_partition EXPORT gpusssp-partition-targets)
  install(EXPORT gpusssp-partition-targets NAMESPACE gpusssp:: DESTINATION ${package_dir})
endif()
configure_package_config_file(cmake/gpusssp-config.cmake.in gpusssp-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(gpusssp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/gpusssp-config.cmake
              ${PROJECT_BINARY_DIR}/gpusssp-config-version.cmake
        DESTINATION ${package_dir})
