//! One kernel that applies many ops to each row of a table. Every value travels in the
//! widest integer that the platform has.

use std::fmt::Write;

use gyre_compiler::{CompileOptions, Compiler, Source, Target};
use gyre_ir_core::FloatFormat;
use gyre_tests::{Platform, compile, run};
use regex_lite::Regex;

/// The operands `%a`, `%b` and `%c`.
pub type Row = [u64; 3];

/// All that the default target has.
pub const NATIVE: &str =
    "Shader, Int8, Int16, Int64, Float16, Float64, SignedZeroInfNanPreserve, RoundingModeRTE";

/// No narrow integers.
pub const EMULATED: &str = "Shader, Int64, Float16, Float64, SignedZeroInfNanPreserve";

/// How operands reach the ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalars,
    Vectors,
    /// Vectors that are known when compiling.
    Constants,
}

/// Lines of MLIR that compute `%r`, and its scalar type. `<f32>` stands for that type in the
/// kernel's form, `<T>` for the type of the operands, and `<splat 1.0>` for a constant.
pub struct Op {
    pub text: String,
    pub result: String,
}

pub struct Table<'a> {
    pub capabilities: &'a str,
    pub form: Form,
    pub operand: &'a str,
    pub ops: Vec<&'a Op>,
}

pub fn width(ty: &str) -> u32 {
    let index = if Platform::current() == Platform::OpenCl { 64 } else { 32 };
    ty[1..].parse().unwrap_or(index)
}

/// The integer that values travel in, which `<W>` stands for.
pub fn carrier() -> &'static str {
    if Platform::current() == Platform::WebGpu { "i32" } else { "i64" }
}

/// Whether the platform computes with all types in a text.
pub fn is_computable(text: &str) -> bool {
    let lacked = ["i64", "f16", "f64"];
    Platform::current() != Platform::WebGpu || !lacked.iter().any(|ty| text.contains(ty))
}

/// Executed results in the form of [folded ones](Table::fold).
pub fn all_known(results: Vec<u64>) -> Vec<Option<u64>> {
    results.into_iter().map(Some).collect()
}

impl Table<'_> {
    /// The results of each op for each row.
    pub fn run(&self, rows: &[Row]) -> Vec<Vec<u64>> {
        let len = rows.len().next_multiple_of(4);
        let column = |index| (0..len).map(move |row| rows[row % rows.len()][index]);
        // The fourth column has only the top bit of an operand.
        let top_bit = std::iter::repeat_n(1 << (width(self.operand) - 1), len);
        let inputs = Vec::from_iter((0..3).flat_map(column).chain(top_bit));
        let groups = if self.form == Form::Constants { 1 } else { len / self.lanes() };
        let words = compile(&self.kernel(&inputs));

        let size = width(carrier()) as usize / 8;
        let bytes = inputs.iter().flat_map(|input| input.to_le_bytes().into_iter().take(size));
        let mut outputs = vec![0_u8; size * len * self.ops.len()];
        run(&words, [groups as u32, 1, 1], &mut [&mut Vec::from_iter(bytes), &mut outputs]);
        let join = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        outputs.chunks(size * len).map(|results| results.chunks(size).map(join).collect()).collect()
    }

    /// Asserts that the ops also have a valid form for OpenCL.
    pub fn validate_for_opencl(&self) {
        let options = CompileOptions { target: Some(Target::OpenCl), ..Default::default() };
        let source = Source::new("test.mlir", self.kernel(&[0; 16]));
        let binary = Compiler::with_options(options).compile_one(&source).unwrap();
        gyre_tests::validate_for("opencl2.2", &binary.words);
    }

    fn lanes(&self) -> usize {
        if self.form == Form::Scalars { 1 } else { 4 }
    }

    fn kernel(&self, inputs: &[u64]) -> String {
        let items = inputs.len() / 4 / self.lanes();
        let (input, output) =
            (format!("memref<4x{items}x<W>>"), format!("memref<{}x{items}x<W>>", self.ops.len()));
        let mut body = String::new();
        for k in 0..self.ops.len().max(4) {
            _ = writeln!(body, "%k{k} = arith.constant {k} : index");
        }
        let copies = if self.form == Form::Constants { items } else { 1 };
        for copy in 0..copies {
            let mut lines = match self.form {
                Form::Constants => format!("%i = arith.constant {copy} : index\n"),
                _ => "%i = gpu.block_id x\n".to_owned(),
            };
            for (k, name) in ["a", "b", "c", "top"].into_iter().enumerate() {
                let source = match self.form {
                    Form::Constants => {
                        let lanes = &inputs[(k * items + copy) * 4..][..4];
                        let lanes = Vec::from_iter(lanes.iter().map(|&lane| lane as i64));
                        format!("arith.constant dense<{lanes:?}> : <W>")
                    }
                    _ => format!("memref.load %in[%k{k}, %i] : {input}"),
                };
                _ = writeln!(lines, "%{name}_bits = {source}");
            }
            lines += &self.operands();
            for (k, op) in self.ops.iter().enumerate() {
                let (widen, bits) = to_bits(&op.result);
                let store = format!("memref.store {bits}, %out[%k{k}, %i] : {output}");
                lines +=
                    &format!("{}\n{widen}\n{store}\n", op.text).replace("%r", &format!("%r{k}_"));
            }
            // The names of each copy end in its number.
            for name in ["%a", "%b", "%c", "%top", "%r", "%i "] {
                lines = lines.replace(name, &format!("%n{copy}{}", &name[1..]));
            }
            body += &lines.replace("%i]", &format!("%n{copy}i]"));
        }
        self.with_types(format!(
            "gpu.module @ops attributes {{spirv.target_env = #spirv.target_env<
                #spirv.vce<v1.3, [{}], [SPV_KHR_float_controls]>, #spirv.resource_limits<>>}} {{
              gpu.func @main(%in: {input}, %out: {output}) kernel
                  attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
                {body}
                gpu.return
              }}
            }}",
            self.capabilities
        ))
    }

    /// Narrow integers get the square of their top bit subtracted. That is 0, but it fills the
    /// rest of a wider register.
    pub fn operands(&self) -> String {
        let (ty, bits) = (self.operand, width(self.operand));
        let is_narrow = ty.starts_with('i') && (2..64).contains(&bits) && bits != 32;
        let operand = |x: &str| match ty {
            _ if ty == carrier() => format!("%{x} = arith.ori %{x}_bits, %{x}_bits : <W>\n"),
            "index" => format!("%{x} = arith.index_cast %{x}_bits : <W> to <T>\n"),
            _ if bits == width(carrier()) => {
                format!("%{x} = arith.bitcast %{x}_bits : <W> to <T>\n")
            }
            "f16" | "f32" => format!(
                "%{x}_int = arith.trunci %{x}_bits : <W> to <i{bits}>
                 %{x} = arith.bitcast %{x}_int : <i{bits}> to <T>\n"
            ),
            _ if is_narrow && x != "top" => format!(
                "%{x}_clean = arith.trunci %{x}_bits : <W> to <T>
                 %{x}_zero = arith.muli %top, %top : <T>
                 %{x} = arith.subi %{x}_clean, %{x}_zero : <T>\n"
            ),
            _ => format!("%{x} = arith.trunci %{x}_bits : <W> to <T>\n"),
        };
        ["top", "a", "b", "c"].map(operand).concat()
    }

    pub fn with_types(&self, text: String) -> String {
        let text = text.replace("<W>", &format!("<{}>", carrier()));
        let splat = if self.lanes() == 1 { "$1" } else { "dense<$1>" };
        let text = Regex::new("<splat (.*?)>").unwrap().replace_all(&text, splat).into_owned();
        let types = ["i1", "i2", "i4", "i8", "i16", "i32", "i64", "index", self.operand];
        let types = types.into_iter().chain(FloatFormat::ALL.map(FloatFormat::keyword));
        types.fold(text.replace("<T>", &format!("<{}>", self.operand)), |text, ty| {
            let shaped = if self.lanes() == 1 { ty.to_string() } else { format!("vector<4x{ty}>") };
            text.replace(&format!("<{ty}>"), &shaped)
        })
    }
}

/// The lines that turn `%r` into the [`carrier`], and the name of that.
pub fn to_bits(ty: &str) -> (String, &'static str) {
    let lines = match (ty, width(ty)) {
        _ if ty == carrier() => return (String::new(), "%r"),
        ("index", _) => "%rbits = arith.index_castui %r : <index> to <W>".to_owned(),
        (_, bits) if bits == width(carrier()) => {
            format!("%rbits = arith.bitcast %r : <{ty}> to <W>")
        }
        ("f16" | "f32", bits) => format!(
            "%rint = arith.bitcast %r : <{ty}> to <i{bits}>
             %rbits = arith.extui %rint : <i{bits}> to <W>"
        ),
        _ => format!("%rbits = arith.extui %r : <{ty}> to <W>"),
    };
    (lines, "%rbits")
}
