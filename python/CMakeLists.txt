find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS)
gpusssp_add_unit(_core binding.cpp binding/*.cpp)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(_core PRIVATE GPUSSSP_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE gpusssp::gpusssp Threads::Threads)
# Keeps the static CUDA runtime apart from the one that CuPy or PyTorch loads.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
gpusssp_warnings(_core)

install(TARGETS _core LIBRARY DESTINATION gpusssp)
install(TARGETS gpusssp_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
