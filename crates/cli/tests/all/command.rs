//! Running the binary.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;

/// What a run left behind.
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Runs `gyre` with some bytes on its standard input.
pub fn gyre(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    outcome(command().args(arguments).write_stdin(input.as_ref()))
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gyre"));
    command.env_remove("RUST_LOG").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

pub fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Outcome { code: output.status.code(), stdout: output.stdout, stderr }
}

impl Outcome {
    /// The text that a successful run printed.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }

    /// What a refusal said.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!(self.code, Some(1), "{}", self.stderr);
        self.stderr
    }
}

/// A temporary folder to run `gyre` in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The sorted names in a folder within this one.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
        names.sort();
        names
    }

    /// Runs a command line whose words hold no spaces.
    pub fn gyre(&self, line: &str) -> Outcome {
        outcome(command().current_dir(&self.0).args(line.split_whitespace()))
    }

    /// Runs a line in a shell that finds `gyre`.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Outcome {
        outcome(&mut Command::from_std(self.shell_command(line)))
    }

    #[cfg(unix)]
    pub fn shell_command(&self, line: &str) -> std::process::Command {
        let binary = PathBuf::from(env!("CARGO_BIN_EXE_gyre"));
        let path = format!("{}:{}", binary.parent().unwrap().display(), env!("PATH"));
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", line]).env("PATH", path).env_remove("RUST_LOG").current_dir(&self.0);
        shell
    }
}

/// A module `@name` with a kernel `@main` of four threads, whose body knows its thread as `%i`.
pub fn kernel(name: &str, arguments: &str, body: &str) -> String {
    format!(
        "gpu.module @{name} {{
  gpu.func @main({arguments}) kernel attributes {{known_block_size = array<i32: 4, 1, 1>}} {{
    %i = gpu.global_id x
    {body}
    gpu.return
  }}
}}\n"
    )
}
