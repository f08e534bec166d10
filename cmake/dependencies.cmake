# The libraries that pkg-config alone cannot settle.
include(CheckCSourceRuns)

find_package(Iconv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# Debian compiles stb into a library. Elsewhere it is only headers, which are compiled here.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb)
if(STB_LIBRARY)
  add_library(gait_stb INTERFACE)
  target_link_libraries(gait_stb INTERFACE ${STB_LIBRARY})
else()
  file(CONFIGURE OUTPUT generated/stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_truetype.h>
]])
  add_library(gait_stb STATIC ${PROJECT_BINARY_DIR}/generated/stb.c)
  target_include_directories(gait_stb SYSTEM PRIVATE ${STB_INCLUDE_DIR})
endif()
target_include_directories(gait_stb SYSTEM INTERFACE ${STB_INCLUDE_DIR})

# ODE does not say whether it has libccd. Without it, some pairs of shapes pass through each other.
pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)
function(gaitlab_require_of_ode name quality code)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::ode)
  check_c_source_runs("#include <ode/ode.h>\nint main(void) { dInitODE2(0); ${code} }" ${name})
  if(NOT ${name})
    unset(${name} CACHE) # so that another ODE gets a new trial
    message(FATAL_ERROR "The ODE in ${ode_LIBDIR} was not built with ${quality}. Install "
      "libode-dev (Debian, Ubuntu), ode (Homebrew) or libode (conda-forge), or build ODE with "
      "`./configure --enable-double-precision --enable-libccd --enable-shared`.")
  endif()
endfunction()

gaitlab_require_of_ode(ODE_IS_DOUBLE "double precision" [[
  return sizeof(dReal) != sizeof(double) || !dCheckConfiguration("ODE_double_precision");]])
gaitlab_require_of_ode(ODE_HAS_LIBCCD libccd [[
  dAllocateODEDataForThread(dAllocateMaskAll);
  dGeomID a = dCreateCylinder(0, 1, 1), b = dCreateCylinder(0, 1, 1);
  dContactGeom contact;
  dGeomSetPosition(b, 0.3, 0.2, 0.9);
  return dCollide(a, b, 1, &contact, sizeof contact) == 0;]])
