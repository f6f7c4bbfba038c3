# The C++ runner as the tests and benchmarks use it. Run from the top folder, by `make test-system`.
PIP := .venv/bin/pip
SITE := $(shell .venv/bin/python -c 'import site; print(site.getsitepackages()[0])')
OUT := $(abspath build/device)
# Any folder with ONNX Runtime's headers. Its wheel, whose library is the one tested, has none.
ONNXRUNTIME ?= $(OUT)/headers

CONFIGURE = cmake -S runtimes/cpp -B $(OUT)/$@ -DCMAKE_INCLUDE_PATH=$(ONNXRUNTIME)/include \
	-DONNXRUNTIME_LIBRARY=$(lastword $^) --log-level=WARNING
OPENVINO := -DOpenVINO_DIR=$(SITE)/openvino/cmake
BUILD = +$(MAKE) -C $(OUT)/$@ --no-print-directory

.PHONY: all release sanitized arm
all: release sanitized arm

release: $(ONNXRUNTIME) $(OUT)/x86/libonnxruntime.so.1
	$(CONFIGURE) $(OPENVINO) -DCMAKE_CXX_FLAGS=-Werror
	$(BUILD)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -g1
sanitized: $(ONNXRUNTIME) $(OUT)/x86/libonnxruntime.so.1
	$(CONFIGURE) $(OPENVINO) -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_C_FLAGS="$(SANITIZERS)" -DCMAKE_CXX_FLAGS="$(SANITIZERS)"
	$(BUILD)

arm: $(ONNXRUNTIME) $(OUT)/aarch64/libonnxruntime.so.1
	$(CONFIGURE) --toolchain cmake/aarch64-linux-gnu.cmake
	$(BUILD)

$(OUT)/headers:
	micromamba create -qy -p $@ -c conda-forge --no-deps "onnxruntime-cpp[version='<1.33',build='*cpu*']"

$(OUT)/x86/libonnxruntime.so.1: .venv/installed
	mkdir -p $(@D)
	cp $(SITE)/onnxruntime/capi/libonnxruntime.so.* $@

$(OUT)/aarch64/libonnxruntime.so.1: constraints.txt
	$(PIP) install --quiet -c constraints.txt --upgrade --no-deps --target $(@D) \
		--platform manylinux_2_28_aarch64 onnxruntime
	cp $(@D)/onnxruntime/capi/libonnxruntime.so.* $@
