# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.17)
project(user C)
find_package(CUDAToolkit REQUIRED)
add_executable(user user.c)
target_link_libraries(user CUDA::cublas CUDA::cublasLt CUDA::cudart m)
