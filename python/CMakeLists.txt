find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
                                              ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS)
gpusssp_add_unit(_core binding.cpp binding/*.cpp)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(_core PRIVATE GPUSSSP_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE gpusssp::gpusssp Threads::Threads)
gpusssp_warnings(_core)

# In a wheel the library is shared, so that the module and the command use one copy of the kernels.
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(gpusssp_cli PROPERTIES INSTALL_RPATH $ORIGIN/..)
foreach(target _core gpusssp)
  # Keeps the static CUDA runtime apart from the one that CuPy or PyTorch loads.
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
endforeach()
# The library calls its own functions directly, as it does when it is static.
target_link_options(gpusssp PRIVATE LINKER:-Bsymbolic-functions)
install(TARGETS _core gpusssp gpusssp_cli LIBRARY DESTINATION gpusssp RUNTIME DESTINATION gpusssp/bin)
