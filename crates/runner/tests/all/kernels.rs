//! Small SPIR-V modules for the runner to execute.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    FunctionControl, MemoryModel, StorageClass, Word,
};

/// A module under construction.
pub struct Assembler {
    pub b: Builder,
    pub uint: Word,
    global_id: Word,
}

impl Assembler {
    pub fn new() -> Self {
        let mut b = Builder::new();
        b.set_version(1, 3);
        b.capability(Capability::Shader);
        b.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let uint = b.type_int(32, 0);
        let mut this = Self { b, uint, global_id: 0 };
        let uint3 = this.b.type_vector(uint, 3);
        this.global_id = this.variable(StorageClass::Input, uint3);
        let built_in = Operand::BuiltIn(BuiltIn::GlobalInvocationId);
        this.b.decorate(this.global_id, Decoration::BuiltIn, [built_in]);
        this
    }

    pub fn variable(&mut self, class: StorageClass, ty: Word) -> Word {
        let pointer = self.b.type_pointer(None, class, ty);
        self.b.variable(pointer, None, class, None)
    }

    /// Declares a block with one member.
    pub fn block(&mut self, class: StorageClass, member: Word) -> Word {
        let id = self.b.id();
        let block = self.b.type_struct_id(Some(id), [member]);
        self.b.decorate(block, Decoration::Block, []);
        self.b.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        self.variable(class, block)
    }

    /// Declares a storage buffer of unsigned integers, `bytes` wide each.
    pub fn buffer(&mut self, set: u32, binding: u32, bytes: u32) -> Word {
        let element = self.b.type_int(bytes * 8, 0);
        let id = self.b.id();
        let array = self.b.type_runtime_array_id(Some(id), element);
        self.b.decorate(array, Decoration::ArrayStride, [Operand::LiteralBit32(bytes)]);
        let buffer = self.block(StorageClass::StorageBuffer, array);
        self.b.decorate(buffer, Decoration::DescriptorSet, [Operand::LiteralBit32(set)]);
        self.b.decorate(buffer, Decoration::Binding, [Operand::LiteralBit32(binding)]);
        buffer
    }

    /// Points to element `index` of a buffer.
    pub fn element(&mut self, buffer: Word, ty: Word, index: Word) -> Word {
        let pointer = self.b.type_pointer(None, StorageClass::StorageBuffer, ty);
        let zero = self.b.constant_bit32(self.uint, 0);
        self.b.access_chain(pointer, None, buffer, [zero, index]).unwrap()
    }

    /// Adds an entry point. `body` gets the invocation's global x coordinate.
    pub fn entry_point(&mut self, name: &str, size: [u32; 3], body: impl FnOnce(&mut Self, Word)) {
        let void = self.b.type_void();
        let uint3 = self.b.type_vector(self.uint, 3);
        let ty = self.b.type_function(void, []);
        let function = self.b.begin_function(void, None, FunctionControl::NONE, ty).unwrap();
        self.b.begin_block(None).unwrap();
        let id = self.b.load(uint3, None, self.global_id, None, []).unwrap();
        let x = self.b.composite_extract(self.uint, None, id, [0]).unwrap();
        body(self, x);
        self.b.ret().unwrap();
        self.b.end_function().unwrap();
        self.b.entry_point(ExecutionModel::GLCompute, function, name, [self.global_id]);
        self.b.execution_mode(function, ExecutionMode::LocalSize, size);
    }

    /// Adds an entry point for `to[x] += from[x]`, with one invocation in a workgroup.
    pub fn add(&mut self, name: &str, bytes: u32, from: Word, to: Word) {
        self.entry_point(name, [1, 1, 1], |this, x| {
            let ty = this.b.type_int(bytes * 8, 0);
            let pointers = [from, to].map(|buffer| this.element(buffer, ty, x));
            let [lhs, rhs] = pointers.map(|at| this.b.load(ty, None, at, None, []).unwrap());
            let sum = this.b.i_add(ty, None, lhs, rhs).unwrap();
            this.b.store(pointers[1], sum, None, []).unwrap();
        });
    }

    pub fn finish(self) -> Vec<u32> {
        self.b.module().assemble()
    }
}

/// `buffer1[x] += buffer0[x]`, on integers that are `bytes` wide.
pub fn add(bytes: u32, capabilities: &[Capability]) -> Vec<u32> {
    let mut asm = Assembler::new();
    for &capability in capabilities {
        asm.b.capability(capability);
    }
    asm.b.extension("SPV_KHR_8bit_storage");
    let [from, to] = [0, 1].map(|binding| asm.buffer(0, binding, bytes));
    asm.add("main", bytes, from, to);
    asm.finish()
}

/// `buffer0[x] = push_constant`, with four invocations in a workgroup.
pub fn fill() -> Vec<u32> {
    let mut asm = Assembler::new();
    let out = asm.buffer(0, 0, 4);
    let constants = asm.block(StorageClass::PushConstant, asm.uint);
    asm.entry_point("main", [4, 1, 1], |asm, x| {
        let pointer = asm.b.type_pointer(None, StorageClass::PushConstant, asm.uint);
        let zero = asm.b.constant_bit32(asm.uint, 0);
        let from = asm.b.access_chain(pointer, None, constants, [zero]).unwrap();
        let value = asm.b.load(asm.uint, None, from, None, []).unwrap();
        let to = asm.element(out, asm.uint, x);
        asm.b.store(to, value, None, []).unwrap();
    });
    asm.finish()
}

/// `buffer1[x] = buffer0.length`, where the elements of `buffer0` are `bytes` wide.
pub fn length(bytes: u32) -> Vec<u32> {
    let mut asm = Assembler::new();
    asm.b.capability(Capability::StorageBuffer8BitAccess);
    asm.b.capability(Capability::StorageBuffer16BitAccess);
    asm.b.extension("SPV_KHR_8bit_storage");
    let (measured, out) = (asm.buffer(0, 0, bytes), asm.buffer(0, 1, 4));
    asm.entry_point("main", [1, 1, 1], |asm, x| {
        let length = asm.b.array_length(asm.uint, None, measured, 0).unwrap();
        let to = asm.element(out, asm.uint, x);
        asm.b.store(to, length, None, []).unwrap();
    });
    asm.finish()
}

/// Writes to an array of `words` words in workgroup memory.
pub fn scratch(size: [u32; 3], words: u32) -> Vec<u32> {
    let mut asm = Assembler::new();
    let length = asm.b.constant_bit32(asm.uint, words);
    let array = asm.b.type_array(asm.uint, length);
    let scratch = asm.variable(StorageClass::Workgroup, array);
    asm.entry_point("main", size, |asm, x| {
        let pointer = asm.b.type_pointer(None, StorageClass::Workgroup, asm.uint);
        let to = asm.b.access_chain(pointer, None, scratch, [x]).unwrap();
        asm.b.store(to, x, None, []).unwrap();
    });
    asm.finish()
}
