//! The kernels in `benches/kernels/` on a device, as gyre, MLIR and glslang compile them.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use gyre_compiler::{Aliasing, CompileOptions, Compiler, Source};
use gyre_runner::{Bindings, Buffer, Device, DeviceChoice, Dispatch, Slot};

use self::Words::{Floats, Integers};
use crate::Result;
use crate::peer::installed;

const DISPATCHES: usize = 30;

/// How far two floats of about 1 may differ, since compilers contract differently.
const TOLERANCE: f32 = 1e-4;

/// MLIR's way from a kernel with vectors and subviews to its binary.
const PIPELINE: &str = "--pass-pipeline=builtin.module(\
    gpu.module(fold-memref-alias-ops,convert-vector-to-scf{full-unroll},fold-memref-alias-ops,\
    lower-affine,canonicalize,convert-math-to-spirv),\
    spirv-attach-target{ver=v1.3 caps=Shader exts=SPV_KHR_storage_buffer_storage_class},\
    test-convert-to-spirv{convert-gpu-modules nest-in-gpu-module},\
    gpu.module(spirv.module(spirv-lower-abi-attrs,canonicalize,cse,spirv-update-vce)),\
    gpu-module-to-binary)";

#[derive(clap::Args)]
pub struct KernelFlags {
    /// Where the binaries are kept. Those that are there already aren't made again, so the machine
    /// with the GPU needs neither MLIR nor glslang
    #[arg(long, default_value = "target/kernels")]
    binaries: PathBuf,
    /// Make the binaries, and run nothing
    #[arg(long)]
    no_run: bool,
}

/// The random contents of a buffer, as so many words.
enum Words {
    Floats(usize),
    Integers(usize, Range<i32>),
}

struct Case {
    name: &'static str,
    groups: [u32; 3],
    buffers: &'static [Words],
}

const MILLION: usize = 1 << 20;
const ANY: Range<i32> = i32::MIN..i32::MAX;
const ZERO: Range<i32> = 0..1;

const CASES: &[Case] = &[
    Case {
        name: "collatz_while",
        groups: [16384, 1, 1],
        // Every sequence that starts in this range stays below 2^31.
        buffers: &[
            Integers(4 * MILLION, 1..100_000),
            Integers(4 * MILLION, ZERO),
            Integers(4 * MILLION, ZERO),
        ],
    },
    Case {
        name: "conv7x7",
        groups: [128, 512, 1],
        buffers: &[Floats(16 * MILLION), Floats(49), Floats(16 * MILLION)],
    },
    Case {
        name: "hash_divrem",
        groups: [4096, 1, 1],
        buffers: &[Integers(MILLION, ANY), Integers(MILLION, 2..65536), Integers(MILLION, ZERO)],
    },
    Case {
        name: "matmul_tiled",
        groups: [32, 32, 1],
        buffers: &[Floats(2 * MILLION), Floats(2 * MILLION), Floats(4 * MILLION)],
    },
    Case {
        name: "matvec_i8",
        groups: [64, 16, 1],
        buffers: &[
            Integers(8 * MILLION, ANY),
            Integers(8192, ANY),
            Integers(16384, -50_000..50_000),
            Integers(4 * 16384, ZERO),
        ],
    },
    Case {
        name: "matvec_i8_word_stores",
        groups: [64, 16, 1],
        buffers: &[
            Integers(8 * MILLION, ANY),
            Integers(8192, ANY),
            Integers(16384, -50_000..50_000),
            Integers(16 * 16384, ZERO),
        ],
    },
    Case {
        name: "softmax_rows",
        groups: [6144, 1, 1],
        buffers: &[Floats(24 * MILLION), Floats(24 * MILLION)],
    },
];

/// A compiler, which gets the path of a kernel without an extension.
type Side = (&'static str, fn(&Path) -> Result<Vec<u8>>);

const SIDES: [Side; 4] = [
    ("gyre", |kernel| with_gyre(kernel, Aliasing::default())),
    ("gyre-no-alias", |kernel| with_gyre(kernel, Aliasing::Never)),
    ("mlir", with_mlir),
    ("glsl", with_glslang),
];

pub fn run(flags: &KernelFlags) -> Result {
    fs::create_dir_all(&flags.binaries)?;
    let path = |case: &Case, side| flags.binaries.join(format!("{}.{side}.spv", case.name));
    for case in CASES {
        for (side, compile) in SIDES.into_iter().filter(|side| !path(case, side.0).exists()) {
            fs::write(path(case, side), compile(&Path::new("benches/kernels").join(case.name))?)?;
        }
    }
    if flags.no_run {
        return Ok(());
    }

    println!("| kernel | {} |", SIDES.map(|side| side.0).join(" | "));
    println!("|---|{}", "---|".repeat(SIDES.len()));
    let mut logarithms = [0.0; SIDES.len()];
    for case in CASES {
        print!("| {} |", case.name);
        let mut first = None;
        for ((side, _), sum) in SIDES.iter().zip(&mut logarithms) {
            let (time, results) = case.time(&fs::read(path(case, side))?)?;
            if first.as_ref().is_some_and(|first| !case.agree(first, &results)) {
                return Err(format!("{side} gives other results for {}", case.name).into());
            }
            first.get_or_insert(results);
            let microseconds = time.as_secs_f64() * 1e6;
            *sum += microseconds.ln();
            print!(" {microseconds:.0} |");
        }
        println!();
    }
    let means = logarithms.map(|sum| format!("{:.0}", (sum / CASES.len() as f64).exp()));
    println!("| geometric mean | {} |", means.join(" | "));
    Ok(())
}

impl Case {
    /// The fastest dispatch, and the buffers after the last one.
    fn time(&self, binary: &[u8]) -> Result<(Duration, Bindings)> {
        // NVIDIA's driver lowers the clocks two seconds after a mostly idle device was opened.
        let device = &Device::open(DeviceChoice::Best)?;
        let words = Vec::from_iter(binary.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
        let kernel = device.kernel(&words, "main")?;
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut bindings = Bindings::new();
        for (binding, words) in (0..).zip(self.buffers) {
            bindings.insert(Slot { set: 0, binding }, words.make(device, rng)?);
        }
        let mut least = Duration::MAX;
        for _ in 0..DISPATCHES {
            least = least.min(kernel.dispatch(Dispatch::groups(self.groups), &mut bindings)?);
        }
        Ok((least, bindings))
    }

    fn agree(&self, first: &Bindings, second: &Bindings) -> bool {
        let pairs = first.values().zip(second.values());
        pairs.zip(self.buffers).all(|((first, second), words)| match words {
            Floats(_) => floats(first).zip(floats(second)).all(|(x, y)| (x - y).abs() < TOLERANCE),
            Integers(..) => first[..] == second[..],
        })
    }
}

impl Words {
    fn make(&self, device: &Device, rng: &mut fastrand::Rng) -> Result<Buffer> {
        let (Floats(len) | Integers(len, _)) = self;
        let mut buffer = Buffer::new(device, 4 * len)?;
        buffer.as_chunks_mut().0.fill_with(|| match self {
            Floats(_) => (rng.f32() - 0.5).to_le_bytes(),
            Integers(_, range) => rng.i32(range.clone()).to_le_bytes(),
        });
        Ok(buffer)
    }
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word))
}

fn with_gyre(kernel: &Path, aliasing: Aliasing) -> Result<Vec<u8>> {
    let path = kernel.with_extension("mlir");
    let source = Source::new(path.display().to_string(), fs::read_to_string(&path)?);
    let compiler = Compiler::with_options(CompileOptions { aliasing, ..CompileOptions::default() });
    Ok(compiler.compile(&source)?[0].words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// MLIR prints the binary as a string, which starts with SPIR-V's magic number.
fn with_mlir(kernel: &Path) -> Result<Vec<u8>> {
    let mut opt = Command::new(installed("opt").ok_or("mlir-opt is needed")?);
    let text = String::from_utf8(output(opt.arg(PIPELINE).arg(kernel.with_extension("mlir")))?)?;
    let string = text.split('"').find(|it| it.starts_with(r"\03\02#\07"));
    let string = string.ok_or("mlir-opt prints no binary")?.replace(r"\\", r"\5C");
    let mut binary = Vec::new();
    for escaped in string.split('\\').skip(1) {
        let (digits, plain) = escaped.split_at(2);
        binary.push(u8::from_str_radix(digits, 16)?);
        binary.extend(plain.bytes());
    }
    Ok(binary)
}

fn with_glslang(kernel: &Path) -> Result<Vec<u8>> {
    let binary = tempfile::NamedTempFile::new()?;
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["-V", "--target-env", "vulkan1.1", "-o"]).arg(binary.path());
    output(glslang.arg(kernel.with_extension("comp")))?;
    Ok(fs::read(binary)?)
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(output.stdout)
}
