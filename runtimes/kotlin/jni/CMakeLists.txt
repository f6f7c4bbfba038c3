cmake_minimum_required(VERSION 3.21)
project(ustk_jni LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(BUILD_SHARED_LIBS OFF)

if(ANDROID)
  # ONNXRUNTIME_AAR is a folder into which onnxruntime-android is unpacked.
  set(ONNXRUNTIME_INCLUDE_DIR ${ONNXRUNTIME_AAR}/headers)
  set(ONNXRUNTIME_LIBRARY ${ONNXRUNTIME_AAR}/jni/${ANDROID_ABI}/libonnxruntime.so)
  include(FetchContent)
  FetchContent_Declare(
    nlohmann_json
    URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
    URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
  FetchContent_MakeAvailable(nlohmann_json)
  add_compile_options(-O2)  # in an app's debug build too, or hashing and resizing would crawl
else()
  find_package(Java REQUIRED COMPONENTS Development)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  cmake_path(SET jdk NORMALIZE ${javac}/../..)
  set(jni_headers ${jdk}/include ${jdk}/include/linux)
endif()
add_subdirectory(../../cpp ustk)

add_library(ustk_jni SHARED native.cpp)
target_include_directories(ustk_jni SYSTEM PRIVATE ${jni_headers})
target_compile_options(ustk_jni PRIVATE -Wall -Wextra)
target_link_libraries(ustk_jni PRIVATE ustk::ustk)
# Google Play needs 16 KB pages, which NDK r27 and earlier do not give by default.
target_link_options(ustk_jni PRIVATE -Wl,-z,max-page-size=16384,-z,common-page-size=16384)
