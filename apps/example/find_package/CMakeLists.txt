cmake_minimum_required(VERSION 3.25)
project(route LANGUAGES CXX)

find_package(gpusssp 0.1 REQUIRED)

add_executable(route ../route.cpp)
target_link_libraries(route PRIVATE gpusssp::gpusssp)
