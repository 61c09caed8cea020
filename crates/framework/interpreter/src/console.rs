//! What a running program shows to the world.

use std::io;
use std::ops::ControlFlow;

/// Takes what a program prints, and hears how far it is.
pub trait Console {
    /// Writes a part of the program's output.
    ///
    /// # Errors
    /// An error stops the program.
    fn print(&mut self, text: &[u8]) -> io::Result<()>;

    /// Is called many times a second while a program runs, and may stop it.
    fn progress(&mut self, _progress: Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Collects the output.
impl Console for Vec<u8> {
    fn print(&mut self, text: &[u8]) -> io::Result<()> {
        self.extend(text);
        Ok(())
    }
}

/// How far a program is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many launches have begun.
    pub launches: u64,
    /// In a launch, how many of its blocks are done, and how many it has.
    pub blocks: Option<(u64, u64)>,
}
