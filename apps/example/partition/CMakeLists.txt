cmake_minimum_required(VERSION 3.25)
project(farthest LANGUAGES CXX)

find_package(gpusssp 0.1 REQUIRED COMPONENTS partition)

add_executable(farthest farthest.cpp)
target_link_libraries(farthest PRIVATE gpusssp::partition)
