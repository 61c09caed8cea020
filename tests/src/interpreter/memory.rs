//! Buffers and variables, as bytes.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::values::{Type, Value};
use super::{Fault, Module};
use crate::Rng;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub block: usize,
    pub offset: usize,
}

pub struct Memory {
    /// The buffers come first.
    blocks: Vec<Vec<u8>>,
    /// The value of each global id that is the same for all invocations.
    pub globals: Vec<Value>,
    /// Stands for all that is undefined.
    pub noise: Rng,
}

impl Memory {
    pub fn new(module: &Module, buffers: &[Vec<u8>]) -> Self {
        let (blocks, globals) = (buffers.to_vec(), module.constants.clone());
        let mut memory = Self { blocks, globals, noise: Rng::new(0) };
        let globals = module.code.types_global_values.iter();
        for variable in globals.filter(|global| global.class.opcode == Op::Variable) {
            let id = variable.result_id.expect("a variable has an id") as usize;
            if let Some(block) = module.number(id, Decoration::Binding) {
                memory.globals[id] = Value::Pointer(Some(Pointer { block, offset: 0 }));
            } else if variable.operands[0] == StorageClass::Workgroup.into() {
                memory.globals[id] = memory.allocate(module.ty(id));
            }
        }
        memory
    }

    pub fn copy_back(self, buffers: &mut [Vec<u8>]) {
        buffers.iter_mut().zip(self.blocks).for_each(|(buffer, block)| *buffer = block);
    }

    pub fn allocate(&mut self, ty: &Type) -> Value {
        self.blocks.push((0..ty.size).map(|_| self.noise.bits() as u8).collect());
        Value::Pointer(Some(Pointer { block: self.blocks.len() - 1, offset: 0 }))
    }

    pub fn load(&mut self, pointer: &Value, ty: &Type) -> Result<Value, Fault> {
        Ok(ty.decode(self.bytes(pointer, ty)?))
    }

    pub fn store(&mut self, pointer: &Value, ty: &Type, value: &Value) -> Result<(), Fault> {
        self.bytes(pointer, ty).map(|bytes| ty.encode(value, bytes))
    }

    fn bytes(&mut self, pointer: &Value, ty: &Type) -> Result<&mut [u8], Fault> {
        let bytes = match *pointer {
            Value::Pointer(Some(Pointer { block, offset })) => self.blocks[block].get_mut(offset..),
            _ => None,
        };
        bytes.filter(|rest| rest.len() >= ty.size).ok_or_else(|| "it is out of bounds".into())
    }
}
