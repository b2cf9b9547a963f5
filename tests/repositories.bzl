"""What only some tests need. Each is installed when such a test is first built."""

load("//bazel:environment.bzl", "output_of", "toolchain_python")
load("//bazel:libraries.bzl", "conda_libraries")
load("//tests/cpus:repositories.bzl", "arm_repository", "qemu_x86_repository")

def _pypi_packages_impl(ctx):
    ctx.watch(ctx.attr.requirements)
    installer, requirements = ctx.path(ctx.attr._installer), ctx.path(ctx.attr.requirements)
    folder = output_of(ctx, toolchain_python(ctx), "-I", installer, requirements, *ctx.attr.modules)
    ctx.file("folder.txt", folder, executable = False)
    ctx.file("BUILD", 'exports_files(["folder.txt"])\n')

_pypi_packages = repository_rule(
    doc = "A repository whose `folder.txt` holds the path of a folder with the packages installed.",
    implementation = _pypi_packages_impl,
    attrs = {
        "modules": attr.string_list(doc = "Imported once, so that their bytecode is there."),
        "requirements": attr.label(mandatory = True),
        "_installer": attr.label(default = "//tests/python:install_packages.py"),
    },
)

def _system_compiler_impl(ctx):
    path = "/usr/bin/cc"
    if not ctx.path(path).exists:
        path = output_of(ctx, ctx.path(Label("//bazel:environment.sh")), ctx.path(Label("//bazel:gcc.yml"))) + "/bin/gcc"
    ctx.file("path.txt", path, executable = False)
    ctx.file("BUILD", 'exports_files(["path.txt"])\n')

_system_compiler = repository_rule(
    doc = "A repository whose `path.txt` names the machine's C compiler, or GCC if it has none.",
    implementation = _system_compiler_impl,
)

def _debian_packages_impl(ctx):
    output_of(ctx, ctx.path(Label("//tests/support:debian_package.sh")), *ctx.attr.packages)
    ctx.file("prefix.txt", str(ctx.path(".")), executable = False)
    ctx.file("BUILD", 'exports_files(["prefix.txt"])\n')

_debian_packages = repository_rule(
    doc = "A repository whose `prefix.txt` holds the path of a folder with the packages unpacked.",
    implementation = _debian_packages_impl,
    attrs = {"packages": attr.string_list(mandatory = True)},
)

# buildifier: disable=unnamed-macro
def test_repositories():
    """Declares what //tests and //bench need beyond the toolchain."""
    arm_repository(name = "arm")
    qemu_x86_repository(name = "qemu_x86")
    _system_compiler(name = "system_compiler")
    conda_libraries(name = "builders", packages = "//tests/install:builders.yml")
    conda_libraries(name = "diff_peers", packages = "//bench/cli:peers.yml")
    conda_libraries(name = "databases", packages = "//tests/support:databases.yml")
    conda_libraries(name = "minio", packages = "//tests/support:minio.yml")
    _debian_packages(name = "mariadb", packages = ["mariadb-client-core", "mariadb-server-core"])
    _debian_packages(name = "pgbouncer", packages = ["pgbouncer"])
    conda_libraries(name = "openssh", packages = "//tests/cli:openssh.yml")
    conda_libraries(name = "shells", packages = "//tests/cli:shells.yml")
    conda_libraries(name = "spark_java", packages = "//tests/python:java.yml")
    conda_libraries(
        name = "valgrind",
        headers = {"headers": ["valgrind"]},
        packages = "//tests/constant_time:packages.yml",
    )
    _pypi_packages(
        name = "pypi",
        modules = ["auditwheel.main", "duckdb", "grpc", "pandas", "polars", "pyarrow.parquet", "pyspark.sql", "pytest"],
        requirements = "//tests/python:requirements.txt",
    )
    conda_libraries(name = "grpcurl", folders = {"bin": "bin"}, packages = "//tests/service:grpcurl.yml")
    conda_libraries(name = "nginx", packages = "//tests/service:nginx.yml")
    conda_libraries(name = "go", packages = "//tests/service:go.yml")
    _pypi_packages(name = "pypi_h2", modules = ["h2.connection"], requirements = "//tests/service:requirements.txt")
    _pypi_packages(name = "pypi_openmined", modules = ["private_set_intersection.python"], requirements = "//bench/oprf:openmined.txt")
    _pypi_packages(name = "pypi_reladiff", modules = ["reladiff"], requirements = "//bench/cli:reladiff.txt")
    _pypi_packages(name = "pypi_lakes", modules = ["openpyxl", "sqlalchemy.orm"], requirements = "//tests/python:lakes.txt")
    _pypi_packages(name = "pypi_duckdb1", modules = ["duckdb"], requirements = "//tests/python:duckdb1.txt")
