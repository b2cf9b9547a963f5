"""For a dependent workspace, whose programs would otherwise run only where they were built."""

_LICENSE = Label("//:LICENSE")
_PYTHON = Label("@curvesum_python//:python3")

def portable_program(name, program, **kwargs):
    """Makes `<name>.tar.gz`, which runs wherever it is unpacked on Linux with glibc 2.28 or later.

    It holds a folder that is named after the program, with the program in bin/, every library that
    it loads from the conda environment in lib/, and their licences.

    Args:
      name: that of the target.
      program: a cc_binary. Its `data` is not packed.
      **kwargs: what any rule takes, such as `visibility`.
    """
    native.genrule(
        name = name,
        srcs = [program, _LICENSE, Label("//release:sources")],
        outs = [name + ".tar.gz"],
        cmd = " ".join([
            "PYTHONPATH=$$(dirname $(execpath %s))" % _LICENSE,
            "$(execpath %s) -BPs -m release.make_portable" % _PYTHON,
            "$(execpath %s) $(execpath %s) $@" % (program, _LICENSE),
        ]),
        tools = [_PYTHON],
        **kwargs
    )
