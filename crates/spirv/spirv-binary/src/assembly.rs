//! Binaries in the assembly language of Khronos's tools.

use std::fmt::Write;

use gyre_ir_core::{Diagnostic, Float, FloatFormat, Int, Result};
use hashbrown::HashMap;
use rspirv::binary::{Assemble, Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE};
use rspirv::spirv::{Op as Code, Word};

/// The text of a binary that [`serialize`](crate::serialize) wrote.
///
/// `spirv-as --preserve-numeric-ids` turns it into the same instructions again.
///
/// # Errors
/// If the words are no SPIR-V.
pub fn disassemble(words: &[u32]) -> Result<String> {
    let mut listing = Listing::default();
    parse_words(words, &mut listing)
        .map_err(|error| Diagnostic::unplaced(format_args!("can't disassemble: {error}")))?;
    Ok(listing.text)
}

#[derive(Default)]
struct Listing {
    text: String,
    /// How to read the literals of each type that isn't an unsigned integer.
    numbers: HashMap<Word, Number>,
    imports: HashMap<Word, String>,
}

#[derive(Clone, Copy)]
enum Number {
    Signed(u32),
    Float(FloatFormat),
    /// A float in a format that assemblers read in different ways.
    Raw,
}

impl Consumer for Listing {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        let ((major, minor), bound) = (header.version(), header.bound);
        _ = writeln!(self.text, "; SPIR-V\n; Version: {major}.{minor}\n; Bound: {bound}");
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.learn(&instruction);
        let result = instruction.result_id.map(|id| format!("%{id} =")).unwrap_or_default();
        let mut line = format!("{result:>10} Op{}", instruction.class.opname);
        line.extend(instruction.result_type.map(|ty| format!(" %{ty}")));
        for operand in &instruction.operands {
            _ = write!(line, " {}", self.operand(&instruction, operand));
        }
        self.text.extend([&line, "\n"]);
        ParseAction::Continue
    }
}

impl Listing {
    fn learn(&mut self, instruction: &Instruction) -> Option<()> {
        use Operand::{LiteralBit32, LiteralString};
        let id = instruction.result_id?;
        let number = match (instruction.class.opcode, &instruction.operands[..]) {
            (Code::ExtInstImport, [LiteralString(name)]) => {
                return self.imports.insert(id, name.clone()).map(drop);
            }
            (Code::TypeInt, &[LiteralBit32(width), LiteralBit32(1)]) => Number::Signed(width),
            (Code::TypeFloat, [LiteralBit32(16)]) => Number::Float(FloatFormat::F16),
            (Code::TypeFloat, [LiteralBit32(32)]) => Number::Float(FloatFormat::F32),
            (Code::TypeFloat, [LiteralBit32(64)]) => Number::Float(FloatFormat::F64),
            (Code::TypeFloat, _) => Number::Raw,
            _ => return None,
        };
        self.numbers.insert(id, number).map(drop)
    }

    fn operand(&self, instruction: &Instruction, operand: &Operand) -> String {
        let is_constant = matches!(instruction.class.opcode, Code::Constant | Code::SpecConstant);
        let number = instruction.result_type.filter(|_| is_constant);
        let number = number.and_then(|ty| self.numbers.get(&ty));
        let text = match (operand, number) {
            (&Operand::LiteralBit32(bits), Some(number)) => number.text(bits.into()),
            (&Operand::LiteralBit64(bits), Some(number)) => number.text(bits),
            (Operand::LiteralString(text), _) => quoted(text),
            (&Operand::LiteralExtInstInteger(code), _) => Some(self.extended(instruction, code)),
            (Operand::CooperativeMatrixOperands(_), _) => None,
            _ => Some(operand.disassemble()),
        };
        // An assembler takes a word after `!` as it is.
        let words = || operand.assemble().into_iter().map(|word| format!("!{word:#x}"));
        text.unwrap_or_else(|| Vec::from_iter(words()).join(" "))
    }

    /// The name of an extended instruction, or its number in a set that has no meaning.
    fn extended(&self, instruction: &Instruction, code: u32) -> String {
        let set = instruction.operands[0].id_ref_any().and_then(|id| self.imports.get(&id));
        let known = match set.map(String::as_str) {
            Some("GLSL.std.450") => GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(code),
            Some("OpenCL.std") => OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(code),
            _ => None,
        };
        known.map_or_else(|| code.to_string(), |known| known.opname.to_owned())
    }
}

impl Number {
    fn text(self, bits: u64) -> Option<String> {
        match self {
            Self::Signed(width) => Some(Int::new(bits, width).signed().to_string()),
            Self::Float(format) => {
                let value = Float::from_bits(format, bits.into()).to_f64();
                let is_normal = value.is_normal() && (value as f32).is_normal() || value == 0.0;
                is_normal.then(|| match format {
                    FloatFormat::F64 => format!("{value:?}"),
                    _ => format!("{:?}", value as f32),
                })
            }
            Self::Raw => None,
        }
    }
}

/// The language has no escapes for control characters, and they mustn't reach a terminal.
fn quoted(text: &str) -> Option<String> {
    let is_plain = text.chars().all(|c| !c.is_control() || c == '\n' || c == '\t');
    is_plain.then(|| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}
