//! The choices that a user makes.

use crate::Target;

/// How a [`Compiler`](crate::Compiler) compiles. The default suits most kernels.
#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    /// The target of every module, in place of the one that the source names.
    pub target: Option<Target>,
}
