cmake_minimum_required(VERSION 3.21)
project(ustk LANGUAGES C CXX)

# Not an option(), which would turn a parent project's libraries into shared ones too.
if(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
include(GNUInstallDirs)

if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.10 REQUIRED)
endif()
find_package(OpenVINO QUIET COMPONENTS Runtime)
# Not ONNX Runtime's own CMake package, which some of its builds lack and others get wrong.
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(ONNXRUNTIME_LIBRARY onnxruntime)

add_library(ustk frames/resize.cpp frames/thickness.cpp src/api.cpp src/bundle.cpp src/checksum.cpp
            src/host.cpp src/manifest.cpp src/npy.cpp src/power.cpp src/readings.cpp
            src/selftest.cpp src/session.cpp src/sha256.cpp src/timing.cpp)
add_library(ustk::ustk ALIAS ustk)
target_include_directories(ustk PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(ustk PRIVATE frames/include)
target_link_libraries(ustk PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# A fused multiply-add would round the resize differently from the one that the gate used.
target_compile_options(ustk PRIVATE -Wall -Wextra -ffp-contract=off)

if(ONNXRUNTIME_INCLUDE_DIR AND ONNXRUNTIME_LIBRARY)
  list(APPEND targets onnx qnn)
  target_sources(ustk PRIVATE src/onnx_session.cpp src/providers.cpp)
  target_compile_definitions(ustk PRIVATE USTK_ONNX)
  target_include_directories(ustk SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
  target_link_libraries(ustk PRIVATE ${ONNXRUNTIME_LIBRARY} ${CMAKE_DL_LIBS})
  # conda-forge's build needs the newer C++ library that lies beside it, and so does any program.
  cmake_path(GET ONNXRUNTIME_LIBRARY PARENT_PATH onnxruntime_folder)
  target_link_directories(ustk PUBLIC ${onnxruntime_folder})
endif()
if(OpenVINO_FOUND)
  list(APPEND targets openvino)
  target_sources(ustk PRIVATE src/cache.cpp src/openvino_session.cpp)
  target_compile_definitions(ustk PRIVATE USTK_OPENVINO)
  target_link_libraries(ustk PRIVATE openvino::runtime)
endif()
if(NOT targets)
  message(FATAL_ERROR "Found no runtime. Give ONNX Runtime's folder with -DCMAKE_PREFIX_PATH, "
                      "or OpenVINO's cmake folder with -DOpenVINO_DIR.")
endif()
message(STATUS "ustk will run bundles for: ${targets}")

install(TARGETS ustk EXPORT ustk)
install(EXPORT ustk NAMESPACE ustk:: FILE ustk-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ustk)
install(FILES include/ustk.h TYPE INCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(ustk-device tool/main.cpp)
  target_link_libraries(ustk-device PRIVATE ustk nlohmann_json::nlohmann_json)
  set_target_properties(ustk-device PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  install(TARGETS ustk-device)

  add_executable(ustk-example example/main.c)
  target_link_libraries(ustk-example PRIVATE ustk)
endif()
