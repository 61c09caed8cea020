//! From a `spirv.module` to words.
//!
//! Words go straight into one vector per section of the binary. Ids are handed out in the order
//! of first need, so the bytes depend only on the module, and not on how it is stored.

mod constants;
mod control;
mod declared;
mod decorations;
mod function;
mod graphs;
mod instruction;
mod limits;
mod lines;
mod module;
mod phis;
mod section;
mod symbols;
mod types;

use gyre_ir_core::{Attr, Ir, Name, Op, PagedMap, Program, Result, Type, Unit, Value};
use gyre_spirv_dialect::attrs::STRIP_NAMES;
use gyre_spirv_dialect::encoding::ExtendedSet;
use gyre_spirv_dialect::ops;
use hashbrown::HashMap;
use rspirv::spirv::Op as Code;
use smallvec::SmallVec;

use self::declared::Declared;
use self::decorations::Decorations;
use self::function::Body;
use self::limits::{Fallible, Problem};
use self::section::Sections;
use self::symbols::Symbols;
use self::types::Types;

/// What a binary holds besides the program.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// Whether symbols and structs keep their names, as `OpName`. They don't in a module that is
    /// marked with [`STRIP_NAMES`].
    pub names: bool,
    /// Whether instructions keep their files, lines and columns, as `OpLine`.
    pub lines: bool,
}

impl WriteOptions {
    /// Names and no lines, as `mlir-translate` writes a binary.
    pub const NAMES: Self = Self { names: true, lines: false };
}

/// The binary of a valid module, which must state its version, capabilities and extensions.
///
/// Blocks that can't be reached are left out.
///
/// # Errors
/// If the module is past one of SPIR-V's limits, or holds something that a binary can't.
pub fn serialize(ir: &Ir, module: ops::Module, options: WriteOptions) -> Result<Vec<u32>> {
    write(&[(ir, module)], options)
}

/// As [`serialize`], for a program that is one `spirv.module`, or a `builtin.module` around one.
///
/// # Errors
/// Also if the program holds no `spirv.module`, or several.
pub fn serialize_program(program: &Program, options: WriteOptions) -> Result<Vec<u32>> {
    let units = program.units();
    let Unit { ir, root } = &units[0];
    if root.is::<ops::Module>(ir) {
        let parts = units.iter().filter_map(|Unit { ir, root }| Some((ir, root.get(ir)?)));
        return write(&Vec::from_iter(parts), options);
    }
    let mut modules = units.iter().flat_map(|Unit { ir, root }| {
        root.walk(ir).filter_map(move |op| Some((ir, op.get::<ops::Module>(ir)?)))
    });
    match (modules.next(), modules.next()) {
        (Some(only), None) => write(&[only], options),
        (_, Some((ir, second))) => Err(second.error(ir, "is a second module; a binary holds one")),
        (None, _) => Err(root.error(ir, "holds no spirv.module")),
    }
}

/// Writes a module whose ops are spread over copies of it.
fn write(parts: &[(&Ir, ops::Module)], options: WriteOptions) -> Result<Vec<u32>> {
    let (ir, module) = parts[0];
    let names = options.names && module.attr_named(ir, STRIP_NAMES).is_none();
    let mut writer = Writer::new(ir, *module, WriteOptions { names, ..options });
    writer.module(parts).map_err(|problem| writer.op.error(writer.ir, problem))
}

/// The number that names a result in a binary. Zero means none.
type Id = u32;

/// The operands of an instruction that is being put together.
type Words = SmallVec<[u32; 8]>;

struct Writer<'a> {
    ir: &'a Ir,
    /// The op that is being written, and that a [`Problem`] is reported at.
    op: Op,
    options: WriteOptions,
    /// Whether the module is for OpenCL, whose integers have no signedness.
    is_opencl: bool,
    out: Sections,
    last_id: Id,
    /// The id of each value of `ir` that has been written.
    values: PagedMap<Value, Id>,
    /// The types and constants that are identified by their words.
    declared: Declared,
    constants: HashMap<(Attr, Type), Id>,
    imports: HashMap<ExtendedSet, Id>,
    strings: HashMap<Attr, Id>,
    types: Types,
    symbols: Symbols<'a>,
    decorations: Decorations,
    body: Body,
}

impl<'a> Writer<'a> {
    fn new(ir: &'a Ir, op: Op, options: WriteOptions) -> Self {
        Self {
            ir,
            op,
            options,
            is_opencl: false,
            out: Sections::default(),
            last_id: 0,
            values: PagedMap::default(),
            declared: Declared::default(),
            constants: HashMap::new(),
            imports: HashMap::new(),
            strings: HashMap::new(),
            types: Types::default(),
            symbols: Symbols::default(),
            decorations: Decorations::default(),
            body: Body::default(),
        }
    }

    #[inline]
    fn fresh_id(&mut self) -> Id {
        self.last_id = self.last_id.saturating_add(1);
        self.last_id
    }

    /// The id of a value. Only code that is never executed can use one that wasn't written.
    #[inline]
    fn value_id(&mut self, value: Value) -> Fallible<Id> {
        match self.values[value] {
            0 => self.undef(value.ty(self.ir)),
            id => Ok(id),
        }
    }

    fn value_ids(&mut self, values: &[Value]) -> Fallible<Words> {
        values.iter().map(|&value| self.value_id(value)).collect()
    }

    /// The id of a global instruction, which is written unless an equal one has been. The id goes
    /// after the result's type if there is one.
    fn declare(&mut self, code: Code, ty: Option<Id>, operands: &[u32]) -> Fallible<Id> {
        let (words, head) = (&self.out.globals, ty.as_slice());
        if let Some(id) = self.declared.find(words, code, head, operands) {
            return Ok(id);
        }
        let start = words.0.len();
        let id = self.declare_distinct(code, ty, operands)?;
        self.declared.insert(start, code, head, operands);
        Ok(id)
    }

    /// Writes a global instruction with an id of its own, which may then be decorated.
    fn declare_distinct(&mut self, code: Code, ty: Option<Id>, operands: &[u32]) -> Fallible<Id> {
        let id = self.fresh_id();
        self.out.globals.emit_all(code, &[ty.as_slice(), &[id], operands]).map(|()| id)
    }

    fn name(&mut self, id: Id, name: Name) -> Fallible {
        if !self.options.names {
            return Ok(());
        }
        self.out.names.emit_all(Code::Name, &[&[id], &section::string(name.as_str(self.ir))?])
    }
}
