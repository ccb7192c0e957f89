cmake_minimum_required(VERSION 3.25)
project(merge LANGUAGES CXX CUDA)

find_package(gpusssp 0.1 REQUIRED)

add_executable(merge merge.cu)
target_link_libraries(merge PRIVATE gpusssp::collective)
