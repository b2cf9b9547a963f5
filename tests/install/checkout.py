"""What the checks that build from a git URL share."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# No compiled file can be shared with the main workspace, and speed is not what this checks.
CHEAP_BUILD = """
build --define=fields=few --copt=-DCURVESUM_QUICK_BUILD
build --per_file_copt=.*@-O0,-w --host_per_file_copt=.*@-O0,-w
build --show_progress_rate_limit=60
"""


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def commit_working_tree(repository, environment):
    """Makes a repository of the files as they are now, whether committed or not."""
    listing = output_of("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "init.defaultBranch=main"]
    for arguments in (["init"], ["add", "."], ["commit", "--message=Snapshot"]):
        output_of(*git, *arguments, cwd=repository, env=environment)
