//! Functions, and the ops in their blocks.

use gyre_ir_core::{Block, Op, PagedMap, Traits};
use gyre_spirv_dialect::attrs::DECORATION;
use gyre_spirv_dialect::enums::{Decoration, Enum, StorageClass};
use gyre_spirv_dialect::ops;
use rspirv::spirv::Op as Code;

use super::control::BlockState;
use super::decorations::Unknown;
use super::instruction::Encoding;
use super::limits::Limit;
use super::phis::Arrivals;
use super::section::Section;
use super::{Fallible, Id, Problem, Writer};

/// The function that is being written.
#[derive(Default)]
pub(super) struct Body {
    /// Its instructions after its variables, which go straight into the binary.
    pub(super) code: Section,
    /// The label that `code` ends under.
    pub(super) label: Id,
    pub(super) blocks: PagedMap<Block, BlockState>,
    /// The blocks of each open region, last first, on top of those of the regions around it.
    pub(super) pending: Vec<Block>,
    pub(super) arrivals: Arrivals,
    /// How many constructs are open.
    pub(super) depth: usize,
    /// The label under which the last `OpLine` stands, and its operands.
    pub(super) line: (Id, [u32; 3]),
    variables: usize,
}

impl Writer<'_> {
    pub(super) fn function(&mut self, op: ops::Func) -> Fallible {
        let (ir, function) = (self.ir, op.as_function());
        let (name, signature) = (function.sym_name(ir), function.signature(ir));
        let (id, first_use) = (self.symbols.get(name)?.id, self.symbols.uses.len());
        let (result, ty) = self.signature(signature)?;
        self.out.functions.emit(Code::Function, [result, id, op.function_control(ir).word(), ty]);
        self.name(id, name)?;
        self.decorate_as(id, *op, Unknown::Ignore)?;
        if let Some(linkage) = op.attr(ir, ops::Func::LINKAGE) {
            self.decorate(id, None, Decoration::LinkageAttributes, Some(linkage))?;
        }

        for (index, &ty) in signature.inputs.iter().enumerate() {
            let [ty, id] = [self.type_id(ty)?, self.fresh_id()];
            self.out.functions.emit(Code::FunctionParameter, [ty, id]);
            if let Some(entry) = function.entry(ir) {
                self.values[entry.args(ir)[index]] = id;
            }
            let decoration = function.arg_attr(ir, index, DECORATION);
            if let Some(decoration) = decoration.and_then(|attr| Decoration::from_attr(ir, attr)) {
                self.decorate(id, None, decoration, None)?;
            }
        }

        if function.entry(ir).is_some() {
            (self.body.label, self.body.variables) = (self.fresh_id(), 0);
            self.out.functions.emit(Code::Label, [self.body.label]);
            self.region(function.body(ir), None)?;
            self.fill_phis();
            self.out.functions.0.append(&mut self.body.code.0);
        }
        self.out.functions.emit(Code::FunctionEnd, []);
        self.symbols.get(name)?.uses = first_use..self.symbols.uses.len();
        Ok(())
    }

    /// Writes the ops of a block up to its terminator, and returns that.
    pub(super) fn ops(&mut self, block: Block) -> Fallible<Op> {
        let ir = self.ir;
        for op in block.ops(ir) {
            self.op = op;
            let kind = op.kind(ir);
            if kind.has(Traits::TERMINATOR) {
                return Ok(op);
            }
            match Encoding::of(ir, op) {
                Some(encoding) => {
                    self.line(op)?;
                    self.instruction(op, encoding)?
                }
                None => self.special(op)?,
            }
        }
        Err(Problem::new("ends a block, but is no terminator"))
    }

    /// Writes an op whose form depends on the module around it.
    fn special(&mut self, op: Op) -> Fallible {
        let ir = self.ir;
        if self.global_value(op)? {
            Ok(())
        } else if let Some(variable) = op.get(ir) {
            self.variable(variable)
        } else if let Some(selection) = op.get(ir) {
            self.selection(selection)
        } else if let Some(repeated) = op.get(ir) {
            self.repetition(repeated)
        } else if let Some(call) = op.get::<ops::FunctionCall>(ir) {
            let (result, callee) = (self.result(op)?, self.symbols.use_of(call.callee(ir))?);
            let arguments = self.value_ids(call.arguments(ir))?;
            self.line(op)?;
            self.body.code.emit_all(Code::FunctionCall, &[&result, &[callee], &arguments])
        } else {
            Err(Problem::no_encoding())
        }
    }

    /// Variables must start the function. An initializer moves there only if it is a constant and
    /// the op is executed once; otherwise it is stored each time that control passes the op.
    fn variable(&mut self, op: ops::Variable) -> Fallible {
        let ir = self.ir;
        self.body.variables += 1;
        Limit::LOCALS.check(self.body.variables)?;
        let [ty, id] = self.result(*op)?;
        let head = [ty, id, StorageClass::Function.word()];
        if let Some(initializer) = op.initializer(ir) {
            let value = self.value_id(initializer)?;
            let runs_once = self.body.depth == 0 && op.block(ir).is_some_and(|it| it.is_entry(ir));
            let kinds = [ops::Constant::KIND, ops::ReferenceOf::KIND, ops::AddressOf::KIND];
            let is_constant = |op: Op| kinds.contains(&op.kind(ir));
            if runs_once && initializer.defining_op(ir).is_some_and(is_constant) {
                return self.out.functions.emit_all(Code::Variable, &[&head, &[value]]);
            }
            self.body.code.emit(Code::Store, [id, value]);
        }
        self.out.functions.emit(Code::Variable, head);
        Ok(())
    }
}
