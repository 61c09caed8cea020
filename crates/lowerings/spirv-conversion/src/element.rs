//! Reading and writing one element of a memref, however its buffer holds it.

use std::rc::Rc;

use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::{Attr, Op, OpKind, Slot, Type, Value};
use gyre_spirv_dialect::enums::{Enum, MemoryAccess, MemorySemantics, Scope, StorageClass};
use gyre_spirv_dialect::ops::{
    AtomicAnd, AtomicLoad, AtomicOr, BitwiseAnd, BitwiseOr, CompositeConstruct, CompositeExtract,
    IAdd, IMul, INotEqual, Load, ShiftLeftLogical, ShiftRightLogical, Store,
};
use gyre_spirv_dialect::types;

use crate::words::{self, Field};
use crate::{Buffer, Encoding, Outcome, Rewriter, atomic_scope, constants, integers};

/// Whether any op writes through a memref.
#[derive(Clone, PartialEq, Eq, Hash)]
struct IsWritten(Value);

impl MemoKey for IsWritten {
    type Value = bool;
}

/// The place of one element of a memref.
#[derive(Debug)]
pub struct Element {
    /// How the memref is kept.
    pub buffer: Rc<Buffer>,
    /// Whether the element is unlikely to be used again soon.
    pub nontemporal: bool,
    /// A number of bytes that the element's address is a multiple of.
    pub alignment: Option<u64>,
    memref: Value,
    base: Value,
    member: Option<Value>,
    position: Value,
}

impl Element {
    /// The element of the source's `memref`, which has become `base`, at some converted indices.
    ///
    /// # Errors
    /// If the memref has no [`Buffer`], or has a dynamic stride or offset.
    #[inline]
    pub fn at(
        rewriter: &mut Rewriter,
        memref: Value,
        base: Value,
        indices: &[Value],
    ) -> Outcome<Self> {
        let buffer = Buffer::of(rewriter, memref)?;
        let member = buffer.member(rewriter);
        let position = buffer.position(rewriter, indices)?;
        Ok(Self { buffer, nontemporal: false, alignment: None, memref, base, member, position })
    }

    /// Says that a memref's elements may be written through another memref.
    pub fn expect_writes(rewriter: &mut Rewriter, memref: Value) {
        rewriter.remember(IsWritten(memref), true);
    }

    /// The element that comes `count` elements later in memory.
    pub fn later(&self, rewriter: &mut Rewriter, count: i64) -> Self {
        let position = match count {
            0 => self.position,
            _ => with_number(rewriter, IAdd::KIND, self.position, count),
        };
        Self { buffer: Rc::clone(&self.buffer), alignment: None, position, ..*self }
    }

    /// Reads the element.
    ///
    /// # Errors
    /// If it is kept in a word, and [can't be taken out](words::from_word).
    #[inline]
    pub fn load(&self, rewriter: &mut Rewriter) -> Outcome<Value> {
        if let Encoding::Fields(_) = self.buffer.encoding {
            return self.load_fields(rewriter);
        }
        let pointer = self.buffer.pointer(rewriter, self.base, self.member, self.position);
        let stored = self.plain_load(rewriter, pointer);
        Ok(match self.buffer.encoding {
            Encoding::Narrow => integers::with_type(rewriter, stored, self.buffer.value_type),
            Encoding::Byte => {
                let zero = constants::integer(rewriter, Type::I8, 0);
                INotEqual::build(rewriter, stored, zero)
            }
            _ => stored,
        })
    }

    /// Writes the element. Other invocations may write its neighbours at the same time.
    ///
    /// # Errors
    /// If it is kept in a word, and [can't be put in](words::to_word).
    #[inline]
    pub fn store(&self, rewriter: &mut Rewriter, value: Value) -> Outcome {
        if let Encoding::Fields(_) = self.buffer.encoding {
            return self.store_fields(rewriter, value);
        }
        let pointer = self.buffer.pointer(rewriter, self.base, self.member, self.position);
        let stored = match (self.buffer.encoding, value.constant(rewriter)) {
            (Encoding::Byte, Some(known)) if let Some(flag) = known.as_bool() => {
                constants::integer(rewriter, Type::I8, flag.into())
            }
            (Encoding::Byte, _) => words::to_word(rewriter, value, Type::I8)?,
            (Encoding::Narrow, _) => integers::with_type(rewriter, value, self.buffer.stored_type),
            _ => value,
        };
        self.plain_store(rewriter, pointer, stored);
        Ok(())
    }

    /// Where one lane of the element is. Unless the buffer has fields, that is the whole element.
    pub fn field(&self, rewriter: &mut Rewriter, lane: u32) -> Field {
        let mut position = self.position;
        let mut part = None;
        let word_type = self.buffer.stored_type;
        if let Encoding::Fields(bits) = self.buffer.encoding {
            let lanes = types::lanes(rewriter, self.buffer.value_type).next_power_of_two();
            if lanes > 1 {
                position = with_number(rewriter, IMul::KIND, position, lanes.into());
                position = with_number(rewriter, IAdd::KIND, position, lane.into());
            }
            let per_word = word_type.bit_width(rewriter).unwrap_or(bits) / bits;
            if per_word > 1 {
                let slot = with_number(rewriter, BitwiseAnd::KIND, position, (per_word - 1).into());
                let shift =
                    with_number(rewriter, ShiftLeftLogical::KIND, slot, bits.ilog2().into());
                part = Some((shift, bits));
                position = with_number(
                    rewriter,
                    ShiftRightLogical::KIND,
                    position,
                    per_word.ilog2().into(),
                );
            }
        }
        let pointer = self.buffer.pointer(rewriter, self.base, self.member, position);
        Field { pointer, word_type, part }
    }

    fn load_fields(&self, rewriter: &mut Rewriter) -> Outcome<Value> {
        let ty = self.buffer.value_type;
        let mut lanes = Vec::new();
        for lane in 0..types::lanes(rewriter, ty) {
            let field = self.field(rewriter, lane);
            // A plain load would race with the stores to the word's other fields.
            let word = match self.sharing(field).filter(|_| self.is_written(rewriter)) {
                Some(scope) => AtomicLoad::build(rewriter, field.pointer, scope, RELAXED),
                None => self.plain_load(rewriter, field.pointer),
            };
            lanes.push(field.extract(rewriter, word, ty.scalar(rewriter))?);
        }
        Ok(if let [only] = lanes[..] {
            only
        } else {
            CompositeConstruct::build(rewriter, &lanes, ty)
        })
    }

    fn store_fields(&self, rewriter: &mut Rewriter, value: Value) -> Outcome {
        let lanes = types::lanes(rewriter, self.buffer.value_type);
        for lane in 0..lanes {
            let field = self.field(rewriter, lane);
            let value = match lanes {
                1 => value,
                _ => CompositeExtract::at(rewriter, value, &[lane as i32]),
            };
            match (field.place(rewriter, value)?, self.sharing(field)) {
                ((bits, None), _) => self.plain_store(rewriter, field.pointer, bits),
                ((bits, Some(others)), Some(scope)) => {
                    AtomicAnd::create(rewriter, field.pointer, others, scope, RELAXED);
                    AtomicOr::create(rewriter, field.pointer, bits, scope, RELAXED);
                }
                ((bits, Some(others)), None) => {
                    let old = self.plain_load(rewriter, field.pointer);
                    let cleared = BitwiseAnd::build(rewriter, old, others);
                    let new = BitwiseOr::build(rewriter, cleared, bits);
                    self.plain_store(rewriter, field.pointer, new);
                }
            }
        }
        Ok(())
    }

    /// The invocations that may use the other fields of a field's word.
    fn sharing(&self, field: Field) -> Option<Scope> {
        field.part.and(atomic_scope(self.buffer.storage_class))
    }

    fn is_written(&self, rewriter: &mut Rewriter) -> bool {
        let key = IsWritten(self.memref);
        rewriter.recall(&key).unwrap_or_else(|| {
            let is_written = self.memref.uses(rewriter).any(|operand| operand.is_written(rewriter));
            rewriter.remember(key, is_written);
            is_written
        })
    }

    #[inline]
    fn plain_load(&self, rewriter: &mut Rewriter, pointer: Value) -> Value {
        let load = Load::create(rewriter, pointer);
        self.describe(rewriter, *load, [Load::MEMORY_ACCESS, Load::ALIGNMENT]);
        load.value(rewriter)
    }

    #[inline]
    fn plain_store(&self, rewriter: &mut Rewriter, pointer: Value, value: Value) {
        let store = Store::create(rewriter, pointer, value);
        self.describe(rewriter, *store, [Store::MEMORY_ACCESS, Store::ALIGNMENT]);
    }

    /// Passes the hints on. An access through a physical pointer has to state its alignment.
    #[inline]
    fn describe(&self, rewriter: &mut Rewriter, op: Op, [access_slot, alignment_slot]: [Slot; 2]) {
        let is_physical = self.buffer.storage_class == StorageClass::PhysicalStorageBuffer;
        if !is_physical && !self.nontemporal && self.alignment.is_none() {
            return;
        }
        let lane_bits = self.buffer.stored_type.scalar(rewriter).bit_width(rewriter);
        let natural = lane_bits.filter(|_| is_physical).map(|bits| u64::from(bits / 8));
        let given = self.alignment.filter(|_| !matches!(self.buffer.encoding, Encoding::Fields(_)));
        let mut access =
            if self.nontemporal { MemoryAccess::NONTEMPORAL } else { MemoryAccess::NONE };
        if let Some(bytes) = given.or(natural) {
            access |= MemoryAccess::ALIGNED;
            let bytes = Attr::integer(rewriter, Type::I32, bytes.min(1 << 30) as i64);
            rewriter.set_attr(op, alignment_slot, Some(bytes));
        }
        let access = access.attr(rewriter);
        rewriter.set_attr(op, access_slot, Some(access));
    }
}

/// Neighbours only need their updates not to be lost, in any order.
const RELAXED: MemorySemantics = MemorySemantics::empty();

/// Combines an index with a number.
fn with_number(rewriter: &mut Rewriter, kind: OpKind, index: Value, number: i64) -> Value {
    let ty = index.ty(rewriter);
    let number = constants::integer(rewriter, ty, number);
    rewriter.build(kind, &[index, number], ty)
}
