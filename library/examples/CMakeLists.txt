# A project of its own, built against an installed gaitlab.
cmake_minimum_required(VERSION 3.20)
project(gaitlab_examples C)
find_package(gaitlab REQUIRED)

foreach(example step_robot own_learner)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE gaitlab::gaitlab m)
endforeach()
