//! Programs that are large in one way each, to show whether time is linear.

/// A kind of program.
pub struct Shape {
    /// What it has many of.
    pub name: &'static str,
    /// The smaller of the two sizes that are timed.
    pub size: usize,
    /// The files of a program of some size.
    pub write: fn(usize) -> Vec<String>,
    /// What the command does with them.
    pub job: Job,
}

/// What the command does with a [`Shape`].
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    /// It compiles the files.
    Compile,
    /// It reports their errors.
    Refuse,
    /// It runs `--convert-to-spirv` on the one file.
    Convert,
}

const fn shape(name: &'static str, size: usize, write: fn(usize) -> Vec<String>) -> Shape {
    Shape { name, size, write, job: Job::Compile }
}

/// Every shape.
pub static SHAPES: &[Shape] = &[
    shape("levels of nesting, 40 times", 200, nesting),
    shape("blocks", 5_000, blocks),
    shape("functions that are called", 5_000, calls),
    shape("kernels in one module", 2_000, kernels),
    shape("uses of one value", 25_000, uses),
    shape("values that a loop carries", 2_000, carried),
    shape("elements of 16 constants", 16_000, constants),
    shape("lanes of a vector, 10 times", 1_000, lanes),
    shape("loads and stores of bytes", 5_000, bytes),
    shape("adjacent loads and stores", 10_000, adjacent),
    shape("variables", 5_000, variables),
    shape("remainders by one constant", 16_000, remainders),
    shape("cases that fall through", 2_000, fallthrough),
    shape("calls of a function with a table as long", 4_000, table_in_callee),
    shape("choices of a buffer", 4_000, buffer_choices),
    shape("kernels with one table as long", 2_000, shared_table),
    shape("kernels with one chain of calls as long", 2_000, shared_calls),
    shape("layers of a model on tensors", 250, layers),
    shape("files", 250, |count| vec![kernel("", &store("%x")); count]),
    Shape { job: Job::Convert, ..shape("patterns that roll back", 10_000, rollbacks) },
    Shape { job: Job::Refuse, ..shape("errors", 5_000, errors) },
];

const BUFFER: &str = "memref<1048576xi32>";
const SIZE: &str = "known_block_size = array<i32: 64, 1, 1>";

fn each(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| line(n, n + 1) + "\n").collect()
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(", ")
}

/// Copies of some ops, each in a region, so that their names don't clash.
fn repeated(ops: &str, count: usize) -> String {
    format!("scf.execute_region {{\n{ops}\nscf.yield\n}}\n").repeat(count)
}

fn store(value: &str) -> String {
    format!("memref.store {value}, %data[%id] : {BUFFER}\n")
}

/// A kernel in which `%x` and `%x0` are an element of `%data`.
fn function(name: &str, body: &str) -> String {
    format!(
        "gpu.func @{name}(%data: {BUFFER}, %bytes: memref<1048576xi8>) kernel
         attributes {{{SIZE}}} {{
           %id = gpu.global_id x
           %x = memref.load %data[%id] : {BUFFER}
           %x0 = arith.muli %x, %x : i32
           {body}
           gpu.return
         }}"
    )
}

fn kernel(beside: &str, body: &str) -> String {
    format!("gpu.module @kernels {{\n{beside}\n{}\n}}\n", function("main", body))
}

/// A kernel of steps that each turn `%xN` into the next.
fn chain(beside: &str, count: usize, step: impl Fn(usize, usize) -> String) -> Vec<String> {
    vec![kernel(beside, &(each(count, step) + &store(&format!("%x{count}"))))]
}

fn nesting(depth: usize) -> Vec<String> {
    let open = each(depth, |n, next| {
        format!(
            "%x{next} = arith.muli %x{n}, %x : i32
             %c{n} = arith.cmpi slt, %x{next}, %x : i32
             scf.if %c{n} {{"
        )
    });
    let nest = open + &store(&format!("%x{depth}")) + &"}".repeat(depth);
    vec![kernel("", &repeated(&nest, 40))]
}

fn blocks(count: usize) -> Vec<String> {
    chain("", count / 2, |n, next| {
        format!(
            "%c{n} = arith.cmpi slt, %x{n}, %x : i32
             cf.cond_br %c{n}, ^side{n}, ^join{n}(%x{n} : i32)
           ^side{n}:
             %q{n} = arith.divsi %x{n}, %x : i32
             cf.br ^join{n}(%q{n} : i32)
           ^join{n}(%x{next}: i32):"
        )
    })
}

fn calls(count: usize) -> Vec<String> {
    let callees = each(count, |n, _| {
        format!(
            "func.func @f{n}(%a: i32) -> i32 {{
               %b = arith.muli %a, %a : i32
               return %b : i32
             }}"
        )
    });
    chain(&callees, count, |n, next| format!("%x{next} = func.call @f{n}(%x{n}) : (i32) -> i32"))
}

fn kernels(count: usize) -> Vec<String> {
    vec![kernel(&each(count, |n, _| function(&format!("k{n}"), &store("%x0"))), "")]
}

fn uses(count: usize) -> Vec<String> {
    let op = |n: usize| ["muli", "xori"][n % 2];
    chain("", count, |n, next| format!("%x{next} = arith.{} %x{n}, %x : i32", op(n)))
}

fn carried(count: usize) -> Vec<String> {
    let (starts, types) = (list(count, |n| format!("%a{n} = %x")), list(count, |_| "i32".into()));
    let steps =
        each(count, |n, next| format!("%b{n} = arith.muli %a{n}, %a{} : i32", next % count));
    let body = format!(
        "%r:{count} = scf.for %k = %x to %x0 step %x iter_args({starts}) -> ({types}) : i32 {{
           {steps} scf.yield {} : {types}
         }}\n",
        list(count, |n| format!("%b{n}"))
    );
    vec![kernel("", &(body + &store("%r#0")))]
}

fn constants(count: usize) -> Vec<String> {
    let table = format!("memref<{count}xi32>");
    let globals = each(16, |n, _| {
        let elements = list(count, |index| (index * 31 + n).to_string());
        format!("memref.global \"private\" constant @t{n} : {table} = dense<[{elements}]>")
    });
    chain(&globals, 16, |n, next| {
        format!(
            "%t{n} = memref.get_global @t{n} : {table}
             %i{n} = arith.index_cast %x{n} : i32 to index
             %x{next} = memref.load %t{n}[%i{n}] : {table}"
        )
    })
}

fn lanes(count: usize) -> Vec<String> {
    let vector = format!("vector<{count}xi32>");
    let body = format!(
        "%v = vector.load %data[%id] : {BUFFER}, {vector}
         %w = arith.muli %v, %v : {vector}
         vector.store %w, %data[%id] : {BUFFER}, {vector}"
    );
    vec![kernel("", &repeated(&body, 10))]
}

fn bytes(count: usize) -> Vec<String> {
    chain("", count, |n, next| {
        format!(
            "%i{n} = arith.index_cast %x{n} : i32 to index
             %b{n} = memref.load %bytes[%i{n}] : memref<1048576xi8>
             memref.store %b{n}, %bytes[%id] : memref<1048576xi8>
             %x{next} = arith.extsi %b{n} : i8 to i32"
        )
    })
}

fn adjacent(count: usize) -> Vec<String> {
    let accesses = each(count, |n, _| {
        format!(
            "%i{n} = arith.constant {n} : index
             %v{n} = memref.load %data[%i{n}] : {BUFFER}
             %w{n} = arith.muli %v{n}, %v{n} : i32
             memref.store %w{n}, %data[%i{n}] : {BUFFER}"
        )
    });
    vec![kernel("", &accesses)]
}

fn variables(count: usize) -> Vec<String> {
    chain("", count, |n, next| {
        format!(
            "%v{n} = memref.alloca() : memref<i32>
             memref.store %x, %v{n}[] : memref<i32>
             %c{n} = arith.cmpi slt, %x{n}, %x : i32
             scf.if %c{n} {{ memref.store %x{n}, %v{n}[] : memref<i32> }}
             %x{next} = memref.load %v{n}[] : memref<i32>"
        )
    })
}

fn remainders(count: usize) -> Vec<String> {
    chain("", count, |n, next| {
        format!(
            "%k{n} = arith.constant 1021 : i32
             %y{n} = arith.addi %x{n}, %x : i32
             %x{next} = arith.remsi %y{n}, %k{n} : i32"
        )
    })
}

fn fallthrough(count: usize) -> Vec<String> {
    let cases = list(count, |n| format!("{n}: ^b{n}(%x : i32)"));
    let switch = format!("cf.switch %x : i32, [default: ^b{count}(%x : i32), {cases}]\n");
    let blocks = each(count, |n, next| {
        format!(
            "^b{n}(%y{n}: i32):
             %z{n} = arith.muli %y{n}, %x : i32
             cf.br ^b{next}(%z{n} : i32)"
        )
    });
    vec![kernel("", &format!("{switch}{blocks}^b{count}(%r: i32):\n{}", store("%r")))]
}

fn table_in_callee(count: usize) -> Vec<String> {
    let elements = list(count, |n| n.to_string());
    let callee = format!(
        "func.func @f(%a: i32) -> i32 {{
           %table = arith.constant dense<[{elements}]> : tensor<{count}xi32>
           %i = arith.index_cast %a : i32 to index
           %b = tensor.extract %table[%i] : tensor<{count}xi32>
           return %b : i32
         }}"
    );
    chain(&callee, count, |n, next| format!("%x{next} = func.call @f(%x{n}) : (i32) -> i32"))
}

/// The last choice is used first.
fn buffer_choices(count: usize) -> Vec<String> {
    let start = String::from(
        "%m0 = memref.alloca() : memref<8xi32>
         %other = memref.alloca() : memref<8xi32>
         %p = arith.trunci %x : i32 to i1\n",
    );
    let choices =
        each(count, |n, next| format!("%m{next} = arith.select %p, %m{n}, %other : memref<8xi32>"));
    let stores =
        each(count, |n, _| format!("memref.store %x, %m{}[%id] : memref<8xi32>", count - n));
    vec![kernel("", &(start + &choices + &stores))]
}

fn shared_table(count: usize) -> Vec<String> {
    let (table, elements) = (format!("memref<{count}xi32>"), list(count, |n| n.to_string()));
    let global = format!("memref.global \"private\" constant @t : {table} = dense<[{elements}]>\n");
    let body = format!(
        "%t = memref.get_global @t : {table}
         %y = memref.load %t[%id] : {table}
         {}",
        store("%y")
    );
    vec![kernel(&(global + &each(count, |n, _| function(&format!("k{n}"), &body))), "")]
}

fn shared_calls(count: usize) -> Vec<String> {
    let links = each(count, |n, next| {
        format!(
            "func.func @f{n}(%a: i32) -> i32 attributes {{no_inline}} {{
               %b = func.call @f{next}(%a) : (i32) -> i32
               return %b : i32
             }}"
        )
    });
    let last = format!("func.func @f{count}(%a: i32) -> i32 {{ return %a : i32 }}\n");
    let body = "%y = func.call @f0(%x) : (i32) -> i32\n".to_owned() + &store("%y");
    vec![kernel(&(links + &last + &each(count, |n, _| function(&format!("k{n}"), &body))), "")]
}

/// Each layer is a product with weights of its own, and a softmax.
fn layers(count: usize) -> Vec<String> {
    const TENSOR: &str = "tensor<128x128xf32>";
    let stack = format!("tensor<{count}x128x128xf32>");
    let steps = each(count, |n, next| {
        format!(
            "%w{n} = tensor.extract_slice %w[{n}, 0, 0] [1, 128, 128] [1, 1, 1]
               : {stack} to {TENSOR}
             %p{n} = linalg.matmul ins(%x{n}, %w{n} : {TENSOR}, {TENSOR})
               outs(%x{n} : {TENSOR}) -> {TENSOR}
             %x{next} = linalg.softmax dimension(1) ins(%p{n} : {TENSOR})
               outs(%p{n} : {TENSOR}) -> {TENSOR}"
        )
    });
    let head = format!("func.func @main(%x0: {TENSOR}, %w: {stack}) -> {TENSOR}");
    vec![format!("{head} {{\n{steps}return %x{count} : {TENSOR}\n}}\n")]
}

/// The default target has no subgroups, so what the pattern for each reduction builds is undone.
fn rollbacks(count: usize) -> Vec<String> {
    let steps =
        each(count, |n, next| format!("%x{next} = gpu.subgroup_reduce add %x{n} : (i32) -> i32"));
    vec![format!("func.func @f(%x0: i32) -> i32 {{\n{steps}return %x{count} : i32\n}}\n")]
}

fn errors(count: usize) -> Vec<String> {
    vec![each(count, |n, _| format!("func.func @f{n}(%a: i32) -> f32 {{ return %a : i32 }}"))]
}
