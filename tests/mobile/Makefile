# The Kotlin and Swift packages as their tests use them. Run from the top folder, by `make test-mobile`.
include tests/system/Makefile
.DEFAULT_GOAL := mobile

TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ustk-toolchains
MOBILE := $(abspath build/mobile)

.PHONY: mobile jni swift
mobile: jni $(MOBILE)/caller.jar swift

jni: $(ONNXRUNTIME) $(OUT)/x86/libonnxruntime.so.1
	cmake -S runtimes/kotlin/jni -B $(MOBILE)/jni -DCMAKE_INCLUDE_PATH=$(ONNXRUNTIME)/include \
		-DONNXRUNTIME_LIBRARY=$(lastword $^) -DCMAKE_CXX_FLAGS=-Werror --log-level=WARNING
	+$(MAKE) -C $(MOBILE)/jni --no-print-directory

# The library is compiled apart, so that the caller sees only what an app would.
KOTLINC := $(TOOLS)/kotlin/libexec/kotlin/bin/kotlinc -Werror -J-XX:TieredStopAtLevel=1
$(MOBILE)/ustk.jar: $(shell find runtimes/kotlin/src tests/mobile/kotlin/android -name '*.kt') | $(TOOLS)/kotlin
	$(KOTLINC) $^ -d $@

$(MOBILE)/caller.jar: tests/mobile/kotlin/Caller.kt $(MOBILE)/Example.kt $(MOBILE)/ustk.jar
	$(KOTLINC) $(filter %.kt,$^) -classpath $(lastword $^) -include-runtime -d $@

# The manual's examples are compiled and run as they stand.
EXAMPLE = mkdir -p $(@D) && sed -n '/^```$(1)$$/,/^```$$/{/^```$$/q;/^```/!p;}' $< > $@
$(MOBILE)/Example.kt: docs/android.md
	$(call EXAMPLE,kotlin)

$(MOBILE)/Example.swift: docs/swift.md
	$(call EXAMPLE,swift)

# The app takes the package from a git URL and by its version, as a user's does.
PACKAGE := Package.swift runtimes/swift runtimes/cpp/frames tests/mobile/apple
swift: $(MOBILE)/app/.build/release/Caller

$(MOBILE)/app/.build/release/Caller: $(shell find $(PACKAGE) tests/mobile/swift -type f) $(MOBILE)/Example.swift | $(TOOLS)/debian-13
	rm -rf $(MOBILE)/ustk $(MOBILE)/app && mkdir $(MOBILE)/ustk
	tar -c $(PACKAGE) | tar -x -C $(MOBILE)/ustk
	cd $(MOBILE)/ustk && git init -q -b main && git add . && \
		git -c user.name=test -c user.email= commit -qm test && git tag 1.0.0
	cp -R tests/mobile/swift $(MOBILE)/app && cp $(MOBILE)/Example.swift $(MOBILE)/app/Sources
	cd $(MOBILE)/app && $(CURDIR)/tests/mobile/with-swift swift build -c release --disable-dependency-cache

$(TOOLS)/kotlin:
	micromamba create -qy -p $@.part -c conda-forge --no-deps "kotlin=2.3"
	mv $@.part $@

# Debian 12 has no Swift. A machine that has its own needs none of this.
$(TOOLS)/debian-13:
ifeq ($(shell command -v swift),)
	rm -rf $@.part && mkdir -p $(@D)
	mmdebstrap --quiet --variant=essential --include=swiftlang,swiftlang-dev,git,g++ trixie $@.part
	mv $@.part $@
endif
