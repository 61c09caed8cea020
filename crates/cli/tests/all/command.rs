//! Running the binary.

/// What a run left behind.
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Runs `gyre` with some bytes on its standard input.
pub fn gyre(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_gyre"));
    let output = command.args(arguments).write_stdin(input.as_ref()).output().unwrap();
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
