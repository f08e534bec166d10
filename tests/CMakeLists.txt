pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC gait_train PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC
  GAIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GAIT_PROGRAM="${PROJECT_BINARY_DIR}/gaitlab")

# FOLDER/NAME_test.c or .sh is the test FOLDER_NAME.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c *_test.sh)
if(NOT GAITLAB_VIEWER)
  list(FILTER tests EXCLUDE REGEX "^viewer/")
endif()
foreach(file IN LISTS tests)
  string(REGEX REPLACE "_test\\.(c|sh)$" "" name ${file})
  string(REPLACE / _ name ${name})
  if(file MATCHES "\\.c$")
    add_executable(${name}_test ${file})
    target_link_libraries(${name}_test PRIVATE test_support)
    if(file MATCHES "^viewer/")
      target_link_libraries(${name}_test PRIVATE gait_viewer)
    endif()
    add_test(NAME ${name} COMMAND ${name}_test)
  else()
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 ENVIRONMENT
    "GAITLAB=${PROJECT_BINARY_DIR}/gaitlab;GAITLAB_SOURCE=${PROJECT_SOURCE_DIR}")
endforeach()
