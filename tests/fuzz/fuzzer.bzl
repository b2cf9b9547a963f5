"""One source, as a libFuzzer program and as a test that replays its corpus."""

load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library", "curvesum_test")

def curvesum_fuzzer(name, deps, data = []):
    """Declares `name`, which needs --config=fuzz, and the ordinary test `<name>_test`.

    Both start from the files of the folder `<name>_corpus`, each of which is one input.

    Args:
      name: ends in `_fuzzer`. `<name>.cc` defines curvesum::testing::Fuzz, of tests/fuzz/fuzz.h.
      deps: what that source needs.
      data: files that it reads.
    """
    corpus = native.glob([name + "_corpus/*"], allow_empty = False)
    inputs = [native.package_name() + "/" + file for file in corpus]
    curvesum_library(
        name = name + "_body",
        testonly = True,
        srcs = [name + ".cc"],
        data = corpus + data,
        deps = deps + ["//tests/fuzz"],
        alwayslink = True,
    )
    curvesum_binary(
        name = name,
        testonly = True,
        # Unlike a folder, a list of files is never written to.
        args = ["-seed_inputs=" + ",".join(inputs)],
        env = {"ASAN_OPTIONS": "detect_container_overflow=0"},  # See .bazelrc.
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = [":%s_body" % name],
    )
    curvesum_test(
        name = name + "_test",
        srcs = [],
        env = {"CURVESUM_CORPUS": native.package_name() + "/%s_corpus" % name},
        deps = [":%s_body" % name, "//tests/fuzz:replay"],
    )
