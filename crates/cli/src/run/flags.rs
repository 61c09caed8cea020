//! The flags of `gyre run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::options::CompileFlags;

const EXAMPLES: &str = "\
Each ARGUMENT is one of:
  a.npy         an array that NumPy saved
  2.5           a scalar
  [1,2,3]       the numbers of a small array, row by row
  zeros         an array of zeros; zeros:4x8 gives it a shape

Without --function, --kernel and --groups, the file's main or its only public function runs.
A file without such a function runs its kernel.

Examples:
  gyre run add.mlir '[1,2,3,4]' '[10,20,30,40]' zeros:4
  gyre run program.mlir --function sort a.npy -o out/
  gyre run kernel.mlir a.npy b.npy 2.5 --groups 16,16 --check
  gyre run kernel.mlir a.npy b.npy 2.5 --groups 16,16 --device cpu --repeat 100";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The MLIR file, or - for standard input
    #[arg(value_name = "FILE")]
    pub(super) input: PathBuf,
    /// The arguments of the function or the kernel, in order
    #[arg(value_name = "ARGUMENT")]
    pub(super) arguments: Vec<PathBuf>,
    /// Which function of the host to run
    #[arg(long, value_name = "NAME", conflicts_with_all = ["kernel", "groups"])]
    pub(super) function: Option<String>,
    /// Which kernel to run, if the file has several
    #[arg(long, value_name = "[MODULE::]NAME")]
    pub(super) kernel: Option<String>,
    /// How many workgroups to launch [default: the grid that the file states, or else 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = crate::options::parse_counts)]
    pub(super) groups: Option<[u32; 3]>,
    /// Where the results and the written buffers are saved as .npy [default: print them]
    #[arg(short, long, value_name = "DIR/|FILE.npy")]
    pub(super) output: Option<PathBuf>,
    /// A number from 'gyre devices', a part of a name, cpu, or interpreter [default: the fastest]
    #[arg(long)]
    pub(super) device: Option<String>,
    /// Interpret, stop at the first mistake, and compare with the device
    #[arg(long, conflicts_with = "repeat")]
    pub(super) check: bool,
    /// Run N times, each from the same inputs, and print the time that a run took
    #[arg(long, value_name = "N")]
    pub(super) repeat: Option<NonZeroUsize>,
    /// Print a table of a function's kernels, with their time on the device
    #[arg(long, conflicts_with_all = ["check", "kernel", "groups"])]
    pub(super) profile: bool,
    /// Write a timeline of a function's launches, which Perfetto opens
    #[arg(long, value_name = "FILE", conflicts_with_all = ["check", "kernel", "groups"])]
    pub(super) trace: Option<PathBuf>,
    #[command(flatten)]
    pub(super) options: CompileFlags,
}

impl Arguments {
    pub(super) fn times_launches(&self) -> bool {
        self.profile || self.trace.is_some()
    }
}
