cmake_minimum_required(VERSION 3.25)
project(route LANGUAGES CXX)

# Configure with -DREPOSITORY=<git URL> -DREVISION=<commit or tag>.
include(FetchContent)
FetchContent_Declare(gpusssp GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${REVISION})
FetchContent_MakeAvailable(gpusssp)

add_executable(route ../route.cpp)
target_link_libraries(route PRIVATE gpusssp::gpusssp)
