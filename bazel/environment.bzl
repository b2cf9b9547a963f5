"""What repository rules need to reach the installed environment."""

def output_of(ctx, *command):
    """Runs a command, which must succeed.

    Args:
      ctx: the rule's context.
      *command: the program and its arguments.

    Returns:
      Its standard output.
    """
    result = ctx.execute(command, timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    return result.stdout.strip()

def toolchain_prefix(ctx):
    prefix = ctx.getenv("DEPS_PREFIX")
    if not prefix:
        fail("DEPS_PREFIX is not set: run ./bazelw, or point it at an installed environment")
    return prefix

def toolchain_python(ctx):
    return toolchain_prefix(ctx) + "/bin/python3"
