//! The instructions inside a block. Most are read as the dialect's tables say.

use std::sync::LazyLock;

use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::def::Arity;
use gyre_ir_core::{Attr, NewOp, OpKind, Registry, Result, Type, Value};
use gyre_spirv_dialect::attrs::I32Array;
use gyre_spirv_dialect::encoding::{ExtendedSet, Opcode, Part};
use gyre_spirv_dialect::enums::{Enum, MemoryAccess, StorageClass};
use gyre_spirv_dialect::{DIALECT, Instruction, ops};
use hashbrown::HashMap;
use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE};
use rspirv::spirv::Op as Code;
use smallvec::SmallVec;

use super::{Local, Reader};
use crate::read::globals::Global;
use crate::read::words::{Id, Inst};

pub(super) struct Decoding {
    kind: OpKind,
    layout: Vec<Part>,
}

#[derive(Default)]
pub(super) struct Decodings {
    /// By opcode.
    core: Vec<Option<Box<Decoding>>>,
    extended: HashMap<(ExtendedSet, u32), Decoding>,
}

/// How each instruction is read that needs no more than its op's table row.
pub(super) static DECODINGS: LazyLock<Decodings> = LazyLock::new(|| {
    let registry = Registry::new().with(gyre_spirv_dialect::register);
    let mut decodings = Decodings::default();
    for kind in DIALECT.kinds().filter(|&kind| kind != ops::Variable::KIND) {
        let Some(instruction) = registry.interface::<Instruction>(kind) else { continue };
        let decoding = Decoding { kind, layout: instruction.layout(kind) };
        match instruction.opcode {
            Opcode::Core(code) => {
                decodings.core.resize_with(decodings.core.len().max(code as usize + 1), || None);
                decodings.core[code as usize] = Some(decoding.into());
            }
            Opcode::Extended(set, number) => _ = decodings.extended.insert((set, number), decoding),
        }
    }
    decodings
});

impl Decodings {
    #[inline]
    pub(super) fn core(&self, opcode: u32) -> Option<&Decoding> {
        self.core.get(opcode as usize)?.as_deref()
    }
}

/// The parts of an op that is being read.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) operands: SmallVec<[Value; 8]>,
    /// How many operands each group has.
    pub(super) groups: SmallVec<[u32; 4]>,
    pub(super) attrs: [Option<Attr>; 6],
}

impl Reader<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, mut inst: Inst) -> Result {
        self.b.loc = inst.loc();
        let Some(decoding) = self.decodings.core(inst.opcode) else { return self.special(inst) };
        let result = match decoding.kind.signature().results {
            [] => None,
            _ => Some((self.value_type(&mut inst)?, inst.new_id()?)),
        };
        self.define_op(decoding, inst, result)
    }

    #[inline]
    fn define_op(&mut self, decoding: &Decoding, inst: Inst, result: Option<(Type, Id)>) -> Result {
        let value = self.op(decoding, inst, result)?;
        value
            .zip(result)
            .map_or(Ok(()), |(value, (_, id))| self.define(&inst, id, Local::Value(value)))
    }

    /// Reads an instruction from after its result, and returns the value of that.
    pub(super) fn op(
        &mut self,
        &Decoding { kind, ref layout }: &Decoding,
        mut inst: Inst,
        result: Option<(Type, Id)>,
    ) -> Result<Option<Value>> {
        let mut parts = Parts::default();
        layout.iter().try_for_each(|&part| self.part(kind, part, &mut inst, &mut parts))?;
        inst.finish()?;
        let declared = result.map(|(ty, _)| ty);
        if let Some(same) = self.passed_through(kind, &inst, &parts.operands, declared)? {
            return Ok(Some(same));
        }
        let ty = self.reconcile(kind, &mut parts, declared);
        let op = self.b.create(NewOp {
            attrs: &parts.attrs,
            segments: if kind.signature().segmented { &parts.groups } else { &[] },
            ..NewOp::new(kind, &parts.operands, ty.as_slice())
        });
        let Some((declared, id)) = result else { return Ok(None) };
        self.globals.decorations.apply(&mut self.b, id, op)?;
        Ok(Some(self.with_signedness(op.result(&self.b), declared)))
    }

    /// The operand of an op that changes nothing. Types that a binary tells apart may be one here.
    #[inline]
    fn passed_through(
        &self,
        kind: OpKind,
        inst: &Inst,
        operands: &[Value],
        result: Option<Type>,
    ) -> Result<Option<Value>> {
        let is_copy = [ops::Bitcast::KIND, ops::CopyLogical::KIND, ops::AccessChain::KIND];
        match *operands {
            [only] if is_copy.contains(&kind) && Some(only.ty(&self.b)) == result => Ok(Some(only)),
            [base, ..]
                if [ops::PtrAccessChain::KIND, ops::InBoundsPtrAccessChain::KIND]
                    .contains(&kind)
                    && self.globals.types.strided_pointers.contains(&base.ty(&self.b)) =>
            {
                Err(inst.error("is not supported on a pointer with an ArrayStride"))
            }
            _ => Ok(None),
        }
    }

    #[inline]
    fn part(&mut self, kind: OpKind, part: Part, inst: &mut Inst, parts: &mut Parts) -> Result {
        let (globals, cx) = (self.globals, self.globals.cx);
        let literal = |word: u32| i32::encode(cx, word as i32);
        let (slot, attr) = match part {
            Part::Operands(group) => {
                let count = match kind.signature().operands[group].arity {
                    Arity::One => 1,
                    Arity::Optional => inst.operands.len().min(1),
                    Arity::Variadic => inst.operands.len(),
                };
                parts.groups.push(count as u32);
                return (0..count)
                    .try_for_each(|_| self.value(inst).map(|it| parts.operands.push(it)));
            }
            Part::Literals(slot) => {
                (slot, I32Array::encode(cx, inst.rest().iter().map(|&word| word as i32).collect()))
            }
            // The verifier reports an attribute that is missing and not optional.
            _ if inst.operands.is_empty() => return Ok(()),
            Part::Enum(slot, def) => (slot, def.encode(cx, inst.word()?)),
            Part::EnumId(slot, def) => (slot, def.encode(cx, globals.integer(inst)?)),
            Part::MemoryAccess { access, alignment } => {
                let mask: MemoryAccess = inst.case()?;
                if mask.contains(MemoryAccess::ALIGNED) {
                    parts.attrs[usize::from(alignment.0)] = Some(literal(inst.word()?));
                }
                // The ids of scopes follow these, and must not be taken for a second mask.
                let scoped =
                    MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
                mask.intersects(scoped).then(|| inst.finish()).transpose()?;
                (access, mask.attr(cx))
            }
            Part::Literal(slot) => (slot, literal(inst.word()?)),
            Part::TypeId(slot) => (slot, cx.attr(self.value_type(inst)?)),
            Part::StringId(slot) => {
                let pick = |it: &_| if let Global::String(text) = *it { Some(text) } else { None };
                (slot, Attr::string(cx, &globals.operand(inst, "a string", pick)?.string()?))
            }
            Part::ResultStorageClass => return inst.word().map(drop),
        };
        parts.attrs[usize::from(slot.0)] = Some(attr);
        Ok(())
    }

    /// Reads an instruction that has no row of its own.
    fn special(&mut self, mut inst: Inst) -> Result {
        let (value, id) = match inst.code()? {
            Code::ExtInst => return self.extended(inst),
            Code::FunctionCall => return self.call(inst),
            Code::Variable => return self.variable(inst),
            Code::InBoundsAccessChain => {
                inst.opcode = Code::AccessChain as u32;
                return self.instruction(inst);
            }
            Code::CopyObject => {
                let (_, id) = (inst.id()?, inst.new_id()?);
                (self.value(&mut inst)?, id)
            }
            // Without them, a variable only lives longer.
            Code::LifetimeStart | Code::LifetimeStop => return Ok(()),
            _ => return Err(inst.unsupported()),
        };
        self.define(&inst, id, Local::Value(value))
    }

    fn extended(&mut self, mut inst: Inst) -> Result {
        if self.globals.is_non_semantic(&inst) {
            return Ok(());
        }
        let (mut head, _) = (inst, (inst.id()?, inst.id()?));
        let pick = |it: &_| if let Global::Set(set) = *it { Some(set) } else { None };
        let key = (self.globals.operand(&mut inst, "a set of instructions", pick)?, inst.word()?);
        let Some(decoding) = self.decodings.extended.get(&key) else {
            return Err(inst.error(format_args!("{} is not supported", extended_name(key))));
        };
        let result = match decoding.kind.signature().results {
            [] => None,
            _ => Some((self.value_type(&mut head)?, head.new_id()?)),
        };
        self.define_op(decoding, inst, result)
    }

    fn call(&mut self, mut inst: Inst) -> Result {
        let (ty, id) = (self.globals.ty(&mut inst)?, inst.new_id()?);
        let callee = self.globals.function_name(&mut inst)?;
        let arguments = (0..inst.operands.len()).map(|_| self.value(&mut inst));
        let arguments = arguments.collect::<Result<SmallVec<[_; 8]>>>()?;
        let ty = Some(ty).filter(|&ty| ty != Type::NONE);
        let op = ops::FunctionCall::create(&mut self.b, &arguments, callee, ty);
        let Some(result) = op.results(&self.b).next() else { return Ok(()) };
        self.globals.decorations.apply(&mut self.b, id, *op)?;
        self.define(&inst, id, Local::Value(result))
    }

    /// An initializer that the op can't have is stored after it.
    fn variable(&mut self, mut inst: Inst) -> Result {
        let (ty, id) = (self.value_type(&mut inst)?, inst.new_id()?);
        let class: StorageClass = inst.case()?;
        let value = inst.optional_word().map(|id| self.value_of(&inst, Id(id))).transpose()?;
        let kinds = [ops::Constant::KIND, ops::ReferenceOf::KIND, ops::AddressOf::KIND];
        let kind = value.and_then(|value| Some(value.defining_op(&self.b)?.kind(&self.b)));
        let initializer = value.filter(|_| kind.is_some_and(|kind| kinds.contains(&kind)));
        let op = ops::Variable::create(&mut self.b, initializer, class, ty);
        let pointer = op.result(&self.b);
        if let (Some(value), None) = (value, initializer) {
            ops::Store::create(&mut self.b, pointer, value);
        }
        self.globals.decorations.apply(&mut self.b, id, *op)?;
        self.define(&inst, id, Local::Value(pointer))
    }
}

fn extended_name((set, number): (ExtendedSet, u32)) -> String {
    let known = match set {
        ExtendedSet::Glsl => GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(number),
        ExtendedSet::OpenCl => OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(number),
        ExtendedSet::DebugPrintf => None,
    };
    let name = known.map_or_else(|| number.to_string(), |known| known.opname.into());
    format!("{name} of {}", set.name())
}
