//! Arithmetic, memory traffic and nested control flow, in which every value reaches a store.

use std::fmt::Display;

use fastrand::Rng;

const TARGET: &str = "#spirv.target_env<#spirv.vce<v1.3, [Shader], \
    [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>";
const ABI: &str = "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>";
const MOST_NESTED: usize = 4;

/// A module of `count` kernels with about `ops` ops each.
pub fn gpu_modules(seed: u64, count: usize, ops: usize) -> String {
    module((0..count).map(|n| {
        let (arguments, body) = Body::write(seed + n as u64, "", "gpu.global_id x", ops);
        format!(
            "gpu.module @k{n} {{\ngpu.func @main({arguments}) kernel attributes {{{ABI}}} {{\n\
             {body}\ngpu.return\n}}\n}}\n"
        )
    }))
}

/// A module of `count` functions with about `ops` ops each.
pub fn functions(seed: u64, count: usize, ops: usize) -> String {
    module((0..count).map(|n| {
        let (space, id) =
            (", #spirv.storage_class<StorageBuffer>", "arith.index_cast %n : i32 to index");
        let (arguments, body) = Body::write(seed + n as u64, space, id, ops);
        format!("func.func @f{n}({arguments}, %n: i32) {{\n{body}\nreturn\n}}\n")
    }))
}

/// The lowered text of some [`functions`] as one `spirv.module`.
pub fn as_spirv_module(lowered: &str) -> String {
    let (_, rest) = lowered.split_once('\n').expect("a module has several lines");
    format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {{\n{rest}"
    )
}

fn module(ops: impl Iterator<Item = String>) -> String {
    let ops = String::from_iter(ops);
    format!("module attributes {{gpu.container_module, spirv.target_env = {TARGET}}} {{\n{ops}}}\n")
}

/// The names of an integer and of a float, which run through a body.
type Pair = (String, String);

struct Body {
    rng: Rng,
    lines: Vec<String>,
    integers: String,
    floats: String,
}

impl Body {
    /// The arguments and the body of a function.
    fn write(seed: u64, space: &str, id: &str, ops: usize) -> (String, String) {
        let [integers, floats] = ["i32", "f32"].map(|ty| format!("memref<4096x{ty}{space}>"));
        let mut lines = vec![format!("%id = {id}")];
        lines.extend([0, 1, 4095].map(|n| format!("%c{n} = arith.constant {n} : i32")));
        let mut body = Self { rng: Rng::with_seed(seed), lines, integers, floats };
        let i = body.value(format!("memref.load %a[%id] : {}", body.integers));
        let f = body.value(format!("memref.load %b[%id] : {}", body.floats));
        let (i, f) = body.block((i, f), ops, 0);
        let Self { mut lines, integers, floats, .. } = body;
        lines.push(format!("memref.store {i}, %a[%id] : {integers}"));
        lines.push(format!("memref.store {f}, %b[%id] : {floats}"));
        (format!("%a: {integers}, %b: {floats}"), lines.join("\n"))
    }

    fn value(&mut self, op: impl Display) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {op}"));
        name
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn block(&mut self, (mut i, mut f): Pair, ops: usize, depth: usize) -> Pair {
        let (end, mut earlier) = (self.lines.len() + ops, vec!["%c1".to_owned()]);
        while let Some(left @ 1..) = end.checked_sub(self.lines.len()) {
            match self.rng.u32(..100) {
                0..45 => {
                    let next = self.integer(&i, &earlier[earlier.len().saturating_sub(8)..]);
                    earlier.push(std::mem::replace(&mut i, next));
                }
                45..70 => f = self.float(&i, &f),
                70..88 => f = self.access(&i, f),
                _ if depth < MOST_NESTED && left > 12 => {
                    let ops = left.min(self.rng.usize(10..120)) / 2;
                    (i, f) = self.control((i, f), ops, depth + 1);
                }
                _ => {}
            }
        }
        (i, f)
    }

    fn integer(&mut self, i: &str, earlier: &[String]) -> String {
        let any = self.rng.u32(1..9999);
        let number = self.pick(&[1, 2, 3, 7, 255, any]);
        let other = match self.rng.u32(..10) {
            0..6 => self.pick(earlier),
            _ => self.value(format!("arith.constant {number} : i32")),
        };
        let op = self.pick(&["addi", "addi", "muli", "subi", "xori", "maxsi"]);
        self.value(format!("arith.{op} {i}, {other} : i32"))
    }

    fn float(&mut self, i: &str, f: &str) -> String {
        let number = f32::from(self.rng.u8(1..64)) / 8.0;
        let other = match self.rng.u32(..10) {
            0..4 => self.value(format!("arith.sitofp {i} : i32 to f32")),
            _ => self.value(format!("arith.constant {number:.3} : f32")),
        };
        let op = self.pick(&["addf", "mulf", "subf"]);
        self.value(format!("arith.{op} {f}, {other} : f32"))
    }

    fn access(&mut self, i: &str, f: String) -> String {
        let masked = self.value(format!("arith.andi {i}, %c4095 : i32"));
        let at = self.value(format!("arith.index_cast {masked} : i32 to index"));
        if self.rng.u32(..10) < 3 {
            self.lines.push(format!("memref.store {i}, %a[{at}] : {}", self.integers));
            return f;
        }
        let loaded = self.value(format!("memref.load %b[{at}] : {}", self.floats));
        self.value(format!("arith.addf {f}, {loaded} : f32"))
    }

    fn control(&mut self, (i, f): Pair, ops: usize, depth: usize) -> Pair {
        let n = self.lines.len();
        let (carried, types) = (format!("%i{n} = {i}, %f{n} = {f}"), "(i32, f32)");
        let test =
            |body: &mut Self, i: &str| body.value(format!("arith.cmpi slt, {i}, %c4095 : i32"));
        let region = |body: &mut Self, pair| {
            let (i, f) = body.block(pair, ops, depth);
            body.lines.push(format!("scf.yield {i}, {f} : i32, f32"));
        };
        match self.rng.u32(..5) {
            0 | 1 => {
                let range = format!("%k{n} = %c0 to {i} step %c1");
                self.lines.push(format!(
                    "%r{n}:2 = scf.for {range} iter_args({carried}) -> {types} : i32 {{"
                ));
                let first = self.value(format!("arith.addi %i{n}, %k{n} : i32"));
                region(self, (first, format!("%f{n}")));
            }
            2 | 3 => {
                let condition = test(self, &i);
                self.lines.push(format!("%r{n}:2 = scf.if {condition} -> {types} {{"));
                region(self, (i.clone(), f.clone()));
                self.lines.push("} else {".to_owned());
                region(self, (i, f));
            }
            _ => {
                self.lines.push(format!("%r{n}:2 = scf.while ({carried}) : {types} -> {types} {{"));
                let condition = test(self, &format!("%i{n}"));
                self.lines.push(format!("scf.condition({condition}) %i{n}, %f{n} : i32, f32"));
                self.lines.push(format!("}} do {{\n^bb0(%j{n}: i32, %g{n}: f32):"));
                region(self, (format!("%j{n}"), format!("%g{n}")));
            }
        }
        self.lines.push("}".to_owned());
        (format!("%r{n}#0"), format!("%r{n}#1"))
    }
}
