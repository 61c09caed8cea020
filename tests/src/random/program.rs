//! A whole program: its text, its arguments, and what it should leave in them.

use super::arithmetic::ELEMENTS;
use super::builder::{Builder, random_lane};
use super::machine::Machine;
use super::memory::reserve;
use super::plan::Step;
use super::ranges::NUMBER;
use super::team;
use super::types::{Element, Layout, Type, Value, declared};
use crate::Rng;

/// A target has each of these or not, so narrow types are native in some and emulated in others.
const OPTIONAL_CAPABILITIES: [&str; 5] = [
    ", Int8",
    ", Int16",
    ", StorageBuffer8BitAccess",
    ", StorageBuffer16BitAccess",
    ", SignedZeroInfNanPreserve",
];

/// Even of `i2`, this many elements fill whole words.
const INPUT_LENGTH: usize = 48;
const TRACE_LENGTH: usize = 512;

/// The lanes of each argument.
pub type Contents = Vec<Vec<i64>>;

pub struct Program {
    pub text: String,
    /// They lie one after another at the start of the evaluator's memory.
    pub arguments: Vec<Value>,
    built: Builder,
}

impl Program {
    /// The seed chooses the target and the arguments.
    pub fn new(seed: u64, plan: &[Step]) -> Self {
        let mut rng = Rng::new(seed);
        let optional =
            String::from_iter(OPTIONAL_CAPABILITIES.into_iter().filter(|_| rng.one_in(2)));
        let version = rng.pick(&["v1.3", "v1.5"]);
        let choices = if rng.one_in(3) { &[NUMBER, Element::Float(32)] } else { &ELEMENTS[..] };
        let elements = [NUMBER, rng.pick(choices), rng.pick(choices)];
        let mut b = Builder::new(rng, elements);
        let write = if b.rng.one_in(10) { for_a_team } else { for_one_thread };
        let (arguments, threads) = write(&mut b, plan);

        let (head, Builder { functions, text: body, .. }) = (declared(&arguments), &b);
        let text = format!(
            "module attributes {{gpu.container_module, spirv.target_env = #spirv.target_env<
               #spirv.vce<{version}, [Shader, Int64, Float16, Float64{optional}],
                 [SPV_KHR_8bit_storage, SPV_KHR_float_controls]>, #spirv.resource_limits<>>}} {{
             gpu.module @random {{
             {functions}gpu.func @main({head}) kernel
               attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
             {body}gpu.return
             }}
             }}
             }}"
        );
        Self { text: indented(&text), arguments, built: b }
    }

    pub fn random_inputs(&self, rng: &mut Rng) -> Contents {
        let contents = |argument: &Value| {
            (0..argument.ty.shape.lanes()).map(|_| random_lane(rng, argument.ty.element)).collect()
        };
        self.arguments.iter().map(contents).collect()
    }

    pub fn evaluate(&self, inputs: &Contents) -> Contents {
        let values = vec![Vec::new(); self.built.picked.len()];
        let mut machine = Machine { values, memory: inputs.concat() };
        machine.memory.resize(self.built.allocated, 0);
        machine.run(&self.built.actions);
        let mut memory = machine.memory.into_iter();
        inputs.iter().map(|input| memory.by_ref().take(input.len()).collect()).collect()
    }
}

/// Writes a kernel's body, and returns its arguments and its number of threads.
fn for_one_thread(b: &mut Builder, plan: &[Step]) -> (Vec<Value>, usize) {
    let [first, second, third] = b.elements.map(|element| element.shaped(&[INPUT_LENGTH]));
    let rows = second.element.shaped(&[INPUT_LENGTH / 4, 4]);
    let inputs = [first, second, third, rows].map(|contents| argument(b, contents));
    let trace = argument(b, Element::Int(64).shaped(&[TRACE_LENGTH]));
    inputs.into_iter().for_each(|input| b.offer(input));
    b.trace = Some(trace);
    b.steps(plan);
    // The CPU driver runs the unused lanes of a workgroup too, and loads zeros for them. If they
    // stay longer in a loop, it zeroes what the real one loaded. A branch turns them off.
    if b.has_open_loop {
        b.text = in_first_thread(&b.text);
    }
    ([&inputs[..], &[trace]].concat(), 1 + usize::from(b.has_open_loop))
}

fn for_a_team(b: &mut Builder, plan: &[Step]) -> (Vec<Value>, usize) {
    let elements = [NUMBER, Element::Int(b.rng.pick(&[8, 16, 32, 32]))];
    let arguments = elements.map(|element| argument(b, element.shaped(&[INPUT_LENGTH])));
    team::body(b, arguments, plan);
    (arguments.into(), team::THREADS)
}

fn argument(b: &mut Builder, contents: Type) -> Value {
    let buffer = b.declare(contents.buffer(Layout::Dense));
    let addresses = reserve(b, buffer.ty.shape);
    b.act(move |machine| machine.set(buffer, addresses.clone()));
    buffer
}

fn in_first_thread(body: &str) -> String {
    format!(
        "%thread = gpu.thread_id x
         %first = arith.constant 0 : index
         %is_first = arith.cmpi eq, %thread, %first : index
         scf.if %is_first {{
         {body}}}
        "
    )
}

fn indented(text: &str) -> String {
    let mut depth = 0;
    let indent = |line: &str| {
        let line = line.trim();
        depth -= usize::from(line.starts_with('}'));
        let indented = format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    text.lines().map(indent).collect()
}

/// The bytes of a buffer, as `docs/reference/abi.md` lays them out. No zero is negative.
pub fn encode(element: Element, lanes: &[i64]) -> Vec<u8> {
    let bits = |&lane: &i64| match element {
        Element::Float(16) if lane != 0 => {
            let single = u64::from((lane.abs() as f32).to_bits());
            u64::from(lane < 0) << 15 | ((single >> 13) - ((127 - 15) << 10))
        }
        Element::Float(32) => (lane as f32).to_bits().into(),
        Element::Float(64) => (lane as f64).to_bits(),
        _ => element.unsigned(lane),
    };
    let width = stored_width(element);
    let bytes = |group: &[i64]| {
        let packed = group.iter().rev().fold(0, |rest, lane| rest << (width % 8) | bits(lane));
        packed.to_le_bytes().into_iter().take(width.div_ceil(8))
    };
    lanes.chunks(8_usize.div_ceil(width)).flat_map(bytes).collect()
}

pub fn stored_width(element: Element) -> usize {
    if element == Element::Int(1) { 8 } else { element.width() as usize }
}

/// Makes each negative zero in a buffer positive, since the evaluator has only one zero.
pub fn forget_signs_of_zeros(element: Element, bytes: &mut [u8]) {
    if element.is_float() {
        for float in bytes.chunks_mut(stored_width(element) / 8) {
            if let [low @ .., top @ 0x80] = float
                && low.iter().all(|&byte| byte == 0)
            {
                *top = 0;
            }
        }
    }
}
