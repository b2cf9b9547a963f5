"""For servers that do not run as root."""

import subprocess

# These start a program as `nobody`, still able to read its own folder, which may be in root's home.
# Bazel's sandbox has no second user to change to, and a container may forbid user namespaces, so it
# takes both.
WAYS_TO_LEAVE_ROOT = [
    "unshare --map-user=65534 --map-group=65534",
    "setpriv --reuid=65534 --regid=65534 --clear-groups --securebits=+no_setuid_fixup"
    " --inh-caps=+dac_override --ambient-caps=+dac_override",
]


def way_to_leave_root() -> str:
    for way in WAYS_TO_LEAVE_ROOT:
        if subprocess.call(f"{way} true", shell=True, stderr=subprocess.DEVNULL) == 0:
            return way
    raise AssertionError("neither unshare nor setpriv works here: run this test as another user")
