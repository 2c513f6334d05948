"""What end-to-end tests share. conftest.py offers most of it as fixtures."""
import functools
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEASIM_BUILD", ROOT / "build")).resolve()
GUESTS = ROOT / "tests" / "guests"
SYSROOT = Path("/usr/riscv64-linux-gnu")
CLANG = ["--target=riscv64-linux-gnu", "-fuse-ld=lld"]
RVA23 = ["-march=rva23u64", "-menable-experimental-extensions"]
QEMU_CPU = "rva23u64,zifencei=on,vlen=256"  # as `default`; a later -cpu overrides it
# A newer libgcc reads every unwind entry as a static program starts, which outweighs a small guest.
# This leaves its weak hooks null, so exceptions use the linker's index instead.
QUICK_START = ["-Wl,--eh-frame-hdr", *(
    f"-Wl,--wrap={hook},--defsym=__wrap_{hook}=0"
    for hook in ("__register_frame_info", "__deregister_frame_info"))]
HANG_SECONDS = 600
FREE_KERNEL = [f"--set=kernel.{cost}=0" for cost in ("syscall", "page_fault", "copy")]
FLAT_MEMORY = f"--config={Path(__file__).resolve().with_name('flat-memory.ini')}"


def missing(what):
    """Skips the test for want of something, or fails it where CI=true."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is missing, and CI needs it", pytrace=False)
    pytest.skip(f"{what} is missing")


def need(tool):
    """The path of a program on PATH or in /usr/sbin; see missing() for when there is none."""
    return shutil.which(tool) or shutil.which(tool, path="/usr/sbin:/sbin") or missing(tool)


def run(*command, status=0, stdin="", text=True, env=None, timeout=HANG_SECONDS, **options):
    """Runs a command to its end, and checks its exit status unless `status` is None.

    Output is text, with stray bytes escaped, unless `text` is false. `env` adds to the environment.
    """
    command = [str(word) for word in command]
    if isinstance(stdin, str):
        stdin = stdin.encode(errors="surrogateescape")
    result = subprocess.run(command, input=stdin, capture_output=True, timeout=timeout,
                            env={**os.environ, **(env or {})}, **options)
    result.stderr = result.stderr.decode(errors="surrogateescape")
    if text:
        result.stdout = result.stdout.decode(errors="surrogateescape")
    assert status in (None, result.returncode), (
        f"{' '.join(command)} exited with {result.returncode}, not {status}:\n"
        f"{result.stdout[-2000:]}\n{result.stderr[-4000:]}")
    return result


@functools.cache
def qemu():
    """The path of qemu-riscv64, version 10 or later."""
    found = run(ROOT / "scripts" / "qemu", status=None)
    return found.stdout.strip() if found.returncode == 0 else missing("qemu 10")


class Teasim:
    """The built program, run in `folder`. Keywords are those of run()."""

    path = BUILD / "teasim"

    def __init__(self, folder):
        self.folder = folder
        self._profiles = 0

    def __call__(self, *arguments, **options):
        return run(self.path, *arguments, **{"cwd": self.folder, **options})

    def json(self, *arguments, **options):
        """What a subcommand prints with `--format json`."""
        return json.loads(self(arguments[0], "--format", "json", *arguments[1:], **options).stdout)

    def profile(self, *arguments, **options):
        """The path of a new profile, from `teasim run -q -o PATH ARGUMENTS`."""
        self._profiles += 1
        path = self.folder / f"{self._profiles}.tea"
        self("run", "-q", "-o", path, *arguments, **options)
        return path


def compile_guest(source, *flags, static=True, compiler=None):
    """Cross-compiles a C, C++ or assembly file with `-O2 -g`, then `flags`; returns the program.

    A relative `source` lies under tests/guests. Programs are kept in the build folder, and rebuilt
    when the command, the source, a file among the flags or a header beside the source changes.
    """
    source = GUESTS / source
    language = "g++" if source.suffix in (".cpp", ".cc") else "gcc"
    compiler = Path(need(compiler or f"riscv64-linux-gnu-{language}"))
    command = [compiler, "-O2", "-g", *(["-static"] if static else []), source, *flags]
    if static and "-nostdlib" not in flags and "-elf-" not in compiler.name:
        command += QUICK_START
    inputs = [word for word in command[1:] if os.path.isfile(word)]
    inputs += sorted(path for path in source.parent.iterdir()
                     if path.suffix in (".h", ".inc", ".ld"))
    digest = hashlib.sha256(repr((command, compiler.stat().st_mtime)).encode())
    for path in inputs:
        digest.update(Path(path).read_bytes())
    program = _cache(digest) / source.stem
    if not program.exists():
        with tempfile.TemporaryDirectory(dir=program.parent) as scratch:
            run(*command, "-o", Path(scratch) / program.name)
            (Path(scratch) / program.name).replace(program)
    return program


def compile_rva23(source, *flags, **options):
    """As compile_guest(), by clang for RVA23U64."""
    return compile_guest(source, *CLANG, *RVA23, *flags, compiler="clang-19", **options)


def compile_text(code, *flags, name="guest.c", **options):
    """As compile_guest(), for source in a string. The suffix of `name` gives the language."""
    source = _cache(hashlib.sha256(f"{name}\0{code}".encode())) / name
    if not source.exists():
        with tempfile.NamedTemporaryFile("w", dir=source.parent, delete=False) as scratch:
            scratch.write(code)
        os.replace(scratch.name, source)
    return compile_guest(source, *flags, **options)


def compile_go(source):
    """As compile_guest(), for a Go program. Go's own cache decides what to rebuild."""
    source = GUESTS / source
    program = _cache(hashlib.sha256(source.read_bytes())) / source.stem
    run(need("go"), "build", "-o", program, source,
        env={"GOARCH": "riscv64", "GOOS": "linux", "GOCACHE": str(BUILD / "go-cache")})
    return program


def workload(name):
    """The path of a program built from workloads/."""
    path = BUILD / "workloads" / name
    assert path.exists(), f"{path} has not been built"
    return path


def _cache(digest):
    folder = BUILD / "guests" / digest.hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    return folder
