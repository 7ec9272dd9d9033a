cmake_minimum_required(VERSION 3.20)
# The first with std::to_chars for floats. Unset, the addon would need the macOS that built it.
set(CMAKE_OSX_DEPLOYMENT_TARGET 13.3 CACHE STRING "The oldest macOS to run on")
project(weft LANGUAGES CXX)

option(WEFT_CUDA "Build the CUDA backend when nvcc is found" ON)
option(WEFT_WERROR "Treat warnings as errors" OFF)
set(WEFT_CUDA_ARCH "75-real;80;90-real;120-real"
    CACHE STRING "GPU architectures, in the form of CMAKE_CUDA_ARCHITECTURES")
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers for the CPU code, as in -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)
set(modules ${CMAKE_CURRENT_SOURCE_DIR}/../node_modules)
find_package(Threads REQUIRED)

add_library(options INTERFACE)
target_include_directories(options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
if(MSVC)
  set(warnings /W3 $<$<BOOL:${WEFT_WERROR}>:/WX>)
  # Otherwise the sources are read in the system's code page, and CUB refuses the preprocessor.
  target_compile_options(options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:/utf-8>
                         "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/utf-8;-Xcompiler=/Zc:preprocessor>")
else()
  set(warnings -Wall -Wextra -Wshadow $<$<BOOL:${WEFT_WERROR}>:-Werror>)
endif()
if(WIN32)
  target_compile_definitions(options INTERFACE NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()
target_compile_options(options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
if(WEFT_SANITIZE)
  set(sanitize_flags -O1 -g1 -fno-omit-frame-pointer -fsanitize=${WEFT_SANITIZE})
  target_compile_options(options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitize_flags}>")
  target_compile_definitions(options INTERFACE WEFT_SANITIZED _GLIBCXX_ASSERTIONS)
  target_link_options(options INTERFACE -fsanitize=${WEFT_SANITIZE})
endif()
if(WEFT_SANITIZE STREQUAL thread)
  # See binding/thread_sanitizer.cpp.
  target_link_options(options INTERFACE LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS binding/*.cpp)
add_library(weft MODULE ${core_sources} ${cpu_sources} ${binding_sources})
set_target_properties(weft PROPERTIES PREFIX "" SUFFIX ".node"
                      LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
# Kept from nvcc, whose spelling of these paths stops ccache from sharing objects between checkouts.
target_include_directories(weft SYSTEM PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${modules}/node-addon-api>
                           $<$<COMPILE_LANGUAGE:CXX>:${modules}/node-api-headers/include>)
target_compile_definitions(weft PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
target_link_libraries(weft PRIVATE options Threads::Threads ${CMAKE_DL_LIBS})
# Unoptimised, the binding compiles in a third of the time, and it does no heavy work.
if(NOT MSVC)
  set_source_files_properties(${binding_sources} PROPERTIES COMPILE_OPTIONS -O0)
endif()
if(APPLE)
  target_link_options(weft PRIVATE -undefined dynamic_lookup)
elseif(MSVC)
  # binding/windows_host.cpp says why the import is delayed.
  set(node_library ${CMAKE_CURRENT_BINARY_DIR}/node.lib)
  execute_process(COMMAND ${CMAKE_AR} /def:${modules}/node-api-headers/def/node_api.def /out:${node_library}
                          /machine:${CMAKE_CXX_COMPILER_ARCHITECTURE_ID} COMMAND_ERROR_IS_FATAL ANY)
  target_link_libraries(weft PRIVATE ${node_library} delayimp)
  target_link_options(weft PRIVATE $<HOST_LINK:/DELAYLOAD:node.exe>)
elseif(MINGW)
  # For the tests under Wine: this addon loads in node.exe alone.
  set(node_library ${CMAKE_CURRENT_BINARY_DIR}/libnode.a)
  execute_process(COMMAND ${CMAKE_DLLTOOL} -d ${modules}/node-api-headers/def/node_api.def -l ${node_library}
                  COMMAND_ERROR_IS_FATAL ANY)
  target_link_libraries(weft PRIVATE ${node_library} -static)
  # GCC does not align Windows' stack for the AVX registers that it spills.
  target_compile_options(options INTERFACE -Wa,-muse-unaligned-vector-move)
endif()

# cpu/simd is compiled once for each instruction set. The baseline links first, so that it supplies
# any inline function that the copies share.
file(GLOB simd_sources CONFIGURE_DEPENDS cpu/simd/*.cpp)
if(NOT MSVC)
  # Without these, a loop with a square root or a choice between floats is not vectorised.
  set_source_files_properties(cpu/simd/for_each.cpp cpu/simd/gibbs.cpp cpu/simd/pool.cpp cpu/settle.cpp
                              PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
endif()
function(add_instruction_set name)
  add_library(${name} OBJECT ${simd_sources})
  target_compile_definitions(${name} PRIVATE WEFT_ISA=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE options)
  target_link_libraries(weft PRIVATE ${name})
endfunction()
add_instruction_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(options INTERFACE WEFT_X86)
  if(MSVC)
    add_instruction_set(avx2 /arch:AVX2)
    add_instruction_set(avx512 /arch:AVX512)
  else()
    set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
    add_instruction_set(avx2 ${avx2_flags})
    add_instruction_set(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  endif()
endif()

if(WEFT_CUDA)
  # check_language would remember that there was no nvcc.
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
  endif()
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(WEFT_CUDA AND CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES ${WEFT_CUDA_ARCH})
  enable_language(CUDA)
  # CMake knows nvcc's flag for C++20 only from 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS cuda/*.cu)
  target_sources(weft PRIVATE ${cuda_sources})
  # A static runtime lets the addon load on a machine with no driver.
  set_target_properties(weft PROPERTIES CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden
                        CUDA_ARCHITECTURES "${WEFT_CUDA_ARCH}")
  set(cuda_flags --expt-relaxed-constexpr -lineinfo $<$<BOOL:${WEFT_WERROR}>:-Werror=all-warnings>)
  target_compile_options(weft PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  target_compile_definitions(weft PRIVATE WEFT_WITH_CUDA)
endif()
