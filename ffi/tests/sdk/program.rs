//! Builds and runs a C or C++ program. `CC`, `CXX` and `CFLAGS` choose the compilers and add flags, such as sanitizers.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What the static library needs of the system.
const SYSTEM_LIBRARIES: [&str; 3] = ["-lpthread", "-ldl", "-lm"];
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
    /// Builds sources of one language, given by their paths within the repository.
    pub fn build(sources: &[&str], link: Link) -> Self {
        let program = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        let (variable, default, language): (_, _, &[_]) = match sources[0].ends_with(".cpp") {
            true => ("CXX", "c++", &["-std=c++17", "-fno-exceptions", "-fno-rtti"]),
            false => ("CC", "cc", &["-std=c99"]),
        };
        let mut compiler = Command::new(env::var_os(variable).unwrap_or(default.into()));
        compiler.args(language).args(WARNINGS).args(env::var("CFLAGS").unwrap_or_default().split_whitespace());
        compiler.args(cfg!(feature = "net").then_some("-DCAROM_NET")).arg("-I").arg(path("ffi/include"));
        compiler.args(sources.iter().copied().map(path)).arg("-o").arg(program.0.path().join("program"));
        match link {
            Link::Static => compiler.arg(library_folder().join("libcarom.a")),
            Link::Shared => {
                let search = OsString::from_iter(["-Wl,-rpath,".into(), library_folder().into_os_string()]);
                compiler.arg("-L").arg(library_folder()).arg("-lcarom").arg(search)
            }
        };
        output_of(compiler.args(SYSTEM_LIBRARIES));
        program
    }

    pub fn run(&self, arguments: &[&str]) -> String {
        let mut command = Command::new(self.0.path().join("program"));
        // Cargo's search path may lead to a library from another build.
        output_of(command.args(arguments).current_dir(path("")).env_remove("LD_LIBRARY_PATH"))
    }
}
