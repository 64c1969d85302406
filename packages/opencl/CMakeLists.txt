cmake_minimum_required(VERSION 3.16)
project(opencl LANGUAGES CXX)
find_package(Threads REQUIRED)

file(GLOB SOURCES CONFIGURE_DEPENDS native/*.cc)
add_library(opencl SHARED ${SOURCES} ${CMAKE_JS_SRC})
set_target_properties(opencl PROPERTIES PREFIX "" SUFFIX ".node" CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_include_directories(opencl SYSTEM PRIVATE ${CMAKE_JS_INC})
target_link_libraries(opencl PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${CMAKE_JS_LIB})
# A terminated worker cannot take exceptions, which must not end the process.
target_compile_definitions(opencl PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)

if(MSVC)
  execute_process(COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS})
else()
  target_compile_options(opencl PRIVATE -Wall -Wextra)
endif()
