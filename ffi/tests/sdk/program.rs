//! Builds and runs a C or C++ program. `SDK_CC` and `SDK_CXX` choose the compilers, and `SDK_FLAGS` adds flags to both.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What the static library needs of the system, as the manual lists it.
const SYSTEM_LIBRARIES: &[&str] = match cfg!(target_vendor = "apple") {
    true => &["-framework", "Security", "-framework", "CoreFoundation"],
    false => &["-lpthread", "-ldl", "-lm"],
};
const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Wconversion", "-Werror"];

/// A path within the repository.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

/// Cargo leaves the libraries beside this test's own executable.
pub fn library_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

/// Runs a command that must succeed, and gives its output.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{out}{errors}", output.status);
    out
}

#[derive(Clone, Copy, Debug)]
pub enum Link {
    Static,
    Shared,
}

/// A program that has been built, and is removed when this is dropped.
pub struct Program(tempfile::TempDir);

impl Program {
    /// Builds one of the programs in `tests/c`.
    pub fn of_test(name: &str) -> Self {
        Self::build(&format!("ffi/tests/c/{name}"), Link::Shared, &[])
    }

    /// Builds a source, given by its path within the repository. `first` comes before Carom's own header and library.
    pub fn build(source: &str, link: Link, first: &[&OsStr]) -> Self {
        let program = Self(scratch_folder());
        let (variable, default, language): (_, _, &[_]) = match source.ends_with(".cpp") {
            true => ("SDK_CXX", "c++", &["-std=c++17", "-fno-exceptions", "-fno-rtti"]),
            false => ("SDK_CC", "cc", &["-std=c99"]),
        };
        let mut compiler = Command::new(env::var_os(variable).unwrap_or(default.into()));
        compiler.args(language).args(WARNINGS).args(env::var("SDK_FLAGS").unwrap_or_default().split_whitespace());
        compiler.arg(path(source)).args(first).args(["-DCAROM_NET", "-I"]).arg(path("ffi/include"));
        match link {
            Link::Static => compiler.arg(library_folder().join("libcarom.a")),
            Link::Shared => {
                let search = OsString::from_iter(["-Wl,-rpath,".into(), library_folder().into_os_string()]);
                compiler.arg("-L").arg(library_folder()).arg("-lcarom").arg(search)
            }
        };
        output_of(compiler.args(SYSTEM_LIBRARIES).arg("-o").arg(program.0.path().join("program")));
        program
    }

    pub fn command(&self, arguments: &[String]) -> Command {
        let mut command = Command::new(self.0.path().join("program"));
        // Cargo's search path may lead to a library from another build.
        command.args(arguments).current_dir(path("")).env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Runs it to a successful end, and gives its output.
    pub fn run(&self, arguments: &[String]) -> String {
        output_of(&mut self.command(arguments))
    }
}

pub fn scratch_folder() -> tempfile::TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}
