//! Giving each value of a routine its registers.

use gyre_ir_core::types::{TypeKind, element_count};
use gyre_ir_core::{Attr, Op, Result, Type, Value, ensure};
use hashbrown::HashMap;

use super::Assembler;
use super::last_uses::LastUses;
use crate::memory::{Element, Sharing};
use crate::number::Format;
use crate::register::{Register, Registers, Storage, ViewRegister};

/// The most lanes that the values of one routine can have together.
const MAX_LANES: u64 = 1 << 24;

#[derive(Default)]
pub(super) struct Allocator {
    pub values: HashMap<Value, Storage>,
    pub last_uses: LastUses,
    pub lanes: u32,
    pub views: u32,
    pub constants: Vec<(Register, u64)>,
    /// The buffers whose life ends with the current scope.
    pub locals: Vec<ViewRegister>,
}

impl Allocator {
    pub fn take_lanes(&mut self, len: u32) -> Registers {
        let start = self.lanes;
        self.lanes += len;
        Registers { start, len }
    }
}

impl Assembler<'_> {
    /// The place of a value of any type.
    ///
    /// # Panics
    /// If the value has no registers yet, since no op that has been reached mentions it.
    pub fn storage(&self, value: Value) -> Storage {
        *self.allocator.values.get(&value).expect("the value belongs to an op that is assembled")
    }

    /// The places of some values.
    pub fn storages(&self, values: impl IntoIterator<Item = Value>) -> Vec<Storage> {
        values.into_iter().map(|value| self.storage(value)).collect()
    }

    /// The places of a value's lanes.
    ///
    /// # Panics
    /// If it is a memref or a tensor.
    pub fn lanes(&self, value: Value) -> Registers {
        match self.storage(value) {
            Storage::Lanes(registers) => registers,
            Storage::View(_) => panic!("a memref or a tensor has no lanes"),
        }
    }

    /// The place of a number.
    pub fn scalar(&self, value: Value) -> Register {
        self.lanes(value).at(0)
    }

    /// The places of some numbers.
    pub fn scalars(&self, values: &[Value]) -> Vec<Register> {
        values.iter().map(|&value| self.scalar(value)).collect()
    }

    /// The place of a memref or a tensor.
    ///
    /// # Panics
    /// If the value is neither.
    pub fn view(&self, value: Value) -> ViewRegister {
        match self.storage(value) {
            Storage::View(register) => register,
            Storage::Lanes(_) => panic!("only a memref or a tensor is a view"),
        }
    }

    /// The format of a number, of a vector's lanes or of a complex number's parts.
    ///
    /// # Panics
    /// If the value is none of those.
    pub fn format(&self, value: Value) -> Format {
        Format::of(self.ir, value.ty(self.ir)).expect("the value is made of numbers")
    }

    /// The elements of a memref or a tensor.
    ///
    /// # Panics
    /// If the value is neither, or has no registers.
    pub fn element(&self, value: Value) -> Element {
        let element = value.ty(self.ir).element(self.ir).and_then(|ty| Element::of(self.ir, ty));
        element.expect("a value with a register has a known element")
    }

    /// Which threads see one allocation in a memory space, if the space says so.
    pub fn sharing(&self, memory_space: Option<Attr>) -> Option<Sharing> {
        let space = memory_space?;
        self.semantics.memory_spaces.iter().find_map(|sharing| sharing(self.ir, space))
    }

    /// A register that belongs to no value.
    pub fn temporary(&mut self) -> Register {
        self.allocator.take_lanes(1).at(0)
    }

    pub(super) fn reserve_all(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let args = blocks.flat_map(|block| block.args(ir));
        let mut values = op.operands(ir).iter().chain(args).copied().chain(op.results(ir));
        values.try_for_each(|value| self.reserve(op, value))
    }

    pub(super) fn reserve(&mut self, user: Op, value: Value) -> Result {
        if self.allocator.values.contains_key(&value) {
            return Ok(());
        }
        let ir = self.ir;
        let ty = value.ty(ir);
        let storage = if self.is_view(ty) {
            self.allocator.last_uses.add(ir, value);
            self.allocator.views += 1;
            Storage::View(ViewRegister(self.allocator.views - 1))
        } else if let Some(count) = self.lane_count(ty) {
            let total = count.saturating_add(self.allocator.lanes.into());
            ensure!(ir, user, total <= MAX_LANES, "takes its function past {MAX_LANES} lanes");
            Storage::Lanes(self.allocator.take_lanes(count as u32))
        } else {
            let ty = ty.display(ir);
            return Err(
                user.error(ir, format_args!("has the type {ty}, which can't be interpreted"))
            );
        };
        self.allocator.values.insert(value, storage);
        Ok(())
    }

    fn is_view(&self, ty: Type) -> bool {
        let ir = self.ir;
        let has_element = match ty.kind(ir) {
            TypeKind::MemRef(_) | TypeKind::UnrankedMemRef(_) => {
                |ir, it| Element::of(ir, it).is_some()
            }
            TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_) => {
                |ir, it| Format::of(ir, it).is_some()
            }
            _ => return false,
        };
        ty.element(ir).is_some_and(|element| has_element(ir, element))
    }

    /// A scalable vector has its least size.
    fn lane_count(&self, ty: Type) -> Option<u64> {
        let ir = self.ir;
        match (ty.kind(ir), Format::of(ir, ty)) {
            (TypeKind::Function(_), _) => Some(1),
            (TypeKind::Vector(_), Some(_)) => {
                Some(element_count(&ty.shape(ir)?).unwrap_or(u64::MAX))
            }
            (TypeKind::Complex(_), Some(_)) => Some(2),
            (_, Some(_)) => Some(1),
            (_, None) => self.semantics.types.iter().find_map(|lanes| lanes(ir, ty)),
        }
    }
}
