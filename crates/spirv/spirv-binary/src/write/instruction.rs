//! The ops that are one instruction, written as the dialect's tables say.

use std::sync::{LazyLock, OnceLock};

use gyre_ir_core::OpKind;
use gyre_ir_core::attrs::{ArrayAttr, EnumDef};
use gyre_ir_core::{Attr, HandleMap, Ir, Op, Slot, Type, Value};
use gyre_spirv_dialect::encoding::{ExtendedSet, Opcode, Part};
use gyre_spirv_dialect::enums::{Enum, MemoryAccess};
use gyre_spirv_dialect::{DIALECT, Instruction, ops, types};
use rspirv::spirv::Op as Code;

use super::decorations::Unknown;
use super::section::string;
use super::{Fallible, Id, Problem, Writer};

pub(super) struct Encoding {
    opcode: Opcode,
    /// Whether all operands come first, in their order, as they do in most instructions.
    operands_lead: bool,
    /// The parts after those operands.
    rest: Vec<Part>,
}

impl Encoding {
    /// How an op is written, if it needs no more than its table row.
    #[inline]
    pub(super) fn of(ir: &Ir, op: Op) -> Option<&'static Self> {
        let kind = op.kind(ir);
        let work_out = || op.interface(ir).map(|instruction| Self::new(kind, instruction).into());
        ENCODINGS[kind].as_ref()?.get_or_init(work_out).as_deref()
    }

    fn new(kind: OpKind, instruction: &Instruction) -> Self {
        let layout = instruction.layout(kind);
        let operands = Vec::from_iter((0..kind.signature().operands.len()).map(Part::Operands));
        let rest = layout.strip_prefix(&operands[..]).map(<[_]>::to_vec);
        Self {
            opcode: instruction.opcode,
            operands_lead: rest.is_some(),
            rest: rest.unwrap_or(layout),
        }
    }
}

/// It is worked out when it is first needed, as a module uses few kinds of op.
type LazyEncoding = OnceLock<Option<Box<Encoding>>>;

static ENCODINGS: LazyLock<HandleMap<OpKind, Option<LazyEncoding>>> = LazyLock::new(|| {
    let mut encodings = HandleMap::new();
    let moved = [ops::Variable::KIND, ops::Undef::KIND, ops::GraphConstant::KIND];
    for kind in DIALECT.kinds().filter(|kind| !moved.contains(kind)) {
        encodings[kind] = Some(OnceLock::new());
    }
    encodings
});

impl Writer<'_> {
    pub(super) fn instruction_from_table(&mut self, op: Op) -> Fallible {
        let encoding = Encoding::of(self.ir, op);
        self.instruction(op, encoding.ok_or_else(Problem::no_encoding)?)
    }

    #[inline]
    pub(super) fn instruction(&mut self, op: Op, encoding: &Encoding) -> Fallible {
        let (open, extended) = match encoding.opcode {
            Opcode::Core(code) => (self.body.code.open(code), None),
            Opcode::Extended(set, number) => {
                (self.body.code.open(Code::ExtInst), Some([self.import(set)?, number]))
            }
        };
        if !op.results(self.ir).is_empty() || extended.is_some() {
            let result = self.result(op)?;
            self.body.code.0.extend(result);
        }
        if let Some(words) = extended {
            self.body.code.0.extend(words);
        }
        if encoding.operands_lead {
            self.push_ids(op.operands(self.ir))?;
        }
        for &part in &encoding.rest {
            self.part(op, part)?;
        }
        self.body.code.close(open)
    }

    /// The type and a new id for an op's result. The type is void if it has none.
    #[inline]
    pub(super) fn result(&mut self, op: Op) -> Fallible<[Id; 2]> {
        let Some(result) = op.results(self.ir).next() else {
            return Ok([self.void()?, self.fresh_id()]);
        };
        let (ty, id) = (self.type_id(result.ty(self.ir))?, self.fresh_id());
        self.values[result] = id;
        self.decorate_as(id, op, Unknown::Refuse).map(|()| [ty, id])
    }

    #[inline]
    fn push_ids(&mut self, values: &[Value]) -> Fallible {
        for &value in values {
            let id = self.value_id(value)?;
            self.body.code.push(id);
        }
        Ok(())
    }

    fn part(&mut self, op: Op, part: Part) -> Fallible {
        let ir = self.ir;
        let word = match part {
            Part::Operands(group) => return self.push_ids(op.operand_group(ir, group)),
            Part::Enum(slot, def) => enum_word(ir, op, slot, def),
            Part::EnumId(slot, def) => {
                enum_word(ir, op, slot, def).map(|word| self.integer(word)).transpose()?
            }
            Part::MemoryAccess { access, alignment } => {
                // A second mask can be told from the first only if the first is there.
                let is_followed = op.is::<ops::CopyMemory>(ir)
                    && op.attrs(ir)[access.0.into()..].iter().any(Option::is_some);
                let mask = enum_word(ir, op, access, MemoryAccess::DEF);
                self.body.code.0.extend(mask.or(is_followed.then_some(0)));
                op.attr_or_default(ir, alignment).and_then(|attr| literal(ir, attr))
            }
            Part::Literal(slot) => op.attr_or_default(ir, slot).and_then(|attr| literal(ir, attr)),
            Part::Literals(slot) => {
                if let Some(ArrayAttr(all)) =
                    op.attr_or_default(ir, slot).and_then(|attr| attr.get(ir))
                {
                    self.body.code.0.extend(all.iter().filter_map(|&attr| literal(ir, attr)));
                }
                None
            }
            Part::TypeId(slot) => {
                let ty = op.attr_or_default(ir, slot).and_then(|attr| attr.get::<Type>(ir));
                ty.map(|&ty| self.type_id(ty)).transpose()?
            }
            Part::StringId(slot) => {
                op.attr_or_default(ir, slot).map(|it| self.string_id(it)).transpose()?
            }
            Part::ResultStorageClass => {
                types::storage_class(ir, op.result(ir).ty(ir)).map(Enum::word)
            }
        };
        self.body.code.0.extend(word);
        Ok(())
    }

    fn import(&mut self, set: ExtendedSet) -> Fallible<Id> {
        if let Some(&id) = self.imports.get(&set) {
            return Ok(id);
        }
        let id = self.fresh_id();
        self.imports.insert(set, id);
        self.out.preamble.emit_all(Code::ExtInstImport, &[&[id], &string(set.name())?]).map(|()| id)
    }

    pub(super) fn string_id(&mut self, attr: Attr) -> Fallible<Id> {
        if let Some(&id) = self.strings.get(&attr) {
            return Ok(id);
        }
        let text = attr.as_str(self.ir).ok_or_else(|| Problem::new("needs a string in UTF-8"))?;
        let id = self.fresh_id();
        self.strings.insert(attr, id);
        self.out.strings.emit_all(Code::String, &[&[id], &string(text)?]).map(|()| id)
    }
}

#[inline]
fn enum_word(ir: &Ir, op: Op, slot: Slot, def: &EnumDef) -> Option<u32> {
    def.decode(ir, op.attr_or_default(ir, slot)?)
}

fn literal(ir: &Ir, attr: Attr) -> Option<u32> {
    Some(attr.as_int(ir)?.unsigned() as u32)
}
