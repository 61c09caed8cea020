//! One invocation's way through the instructions.

use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Op, StorageClass};

use super::memory::{Memory, Pointer};
use super::scalar::{self, Lane, Number};
use super::values::{Shape, Type, Value, id, literal};
use super::{Fault, Module};

/// No test runs so many instructions between barriers, unless a loop has lost its end.
const MAX_STEPS: usize = 50_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Barrier(*const Instruction),
    End,
}

/// A call that has not returned.
struct Frame<'a> {
    blocks: &'a [Block],
    block: &'a Block,
    next: usize,
    /// The id that gets its result.
    call: usize,
}

pub struct Invocation<'a> {
    module: &'a Module,
    /// By id. Without recursion, one for each is enough.
    values: Vec<Value>,
    frames: Vec<Frame<'a>>,
}

impl<'a> Invocation<'a> {
    pub fn new(module: &'a Module, memory: &mut Memory, thread: u32) -> Result<Self, Fault> {
        let mut this = Self { module, values: memory.globals.clone(), frames: Vec::new() };
        let own = [StorageClass::Input, StorageClass::Private].map(Operand::from);
        for global in &module.code.types_global_values {
            if global.class.opcode == Op::Variable && own.contains(&global.operands[0]) {
                let id = global.result_id.expect("a variable has an id") as usize;
                this.values[id] = this.evaluate(memory, global, module.ty(id))?;
                let numbers = match module.built_in(id) {
                    None => continue,
                    Some(BuiltIn::LocalInvocationId | BuiltIn::GlobalInvocationId) => {
                        [thread, 0, 0]
                    }
                    Some(BuiltIn::NumWorkgroups) => [1; 3],
                    Some(other) => return Err(format!("the interpreter lacks {other:?}")),
                };
                let ids = numbers.map(|number| Value::Scalar(number.into())).into_iter().collect();
                memory.store(&this.values[id], module.ty(id), &ids)?;
            }
        }
        this.call(&module.code.entry_points[0].operands[1..2], 0);
        Ok(this)
    }

    pub fn resume(&mut self, memory: &mut Memory) -> Result<Stop, Fault> {
        for _ in 0..MAX_STEPS {
            let Some(frame) = self.frames.last_mut() else { return Ok(Stop::End) };
            let instruction = &frame.block.instructions[frame.next];
            frame.next += 1;
            if instruction.class.opcode == Op::ControlBarrier {
                return Ok(Stop::Barrier(instruction));
            }
            let name = instruction.class.opname;
            self.step(memory, instruction).map_err(|fault| format!("Op{name}: {fault}"))?;
        }
        Err("it doesn't end".into())
    }

    fn value(&self, operand: &Operand) -> &Value {
        &self.values[id(operand)]
    }

    fn ty(&self, operand: &Operand) -> &'a Type {
        self.module.ty(id(operand))
    }

    fn step(&mut self, memory: &mut Memory, instruction: &Instruction) -> Result<(), Fault> {
        let (operands, result) = (&instruction.operands, instruction.result_id.unwrap_or(0) as _);
        match instruction.class.opcode {
            Op::LoopMerge | Op::SelectionMerge | Op::MemoryBarrier | Op::Phi => {}
            Op::Unreachable => return Err("it is reached".into()),
            Op::Branch => self.branch(&operands[0]),
            Op::BranchConditional => {
                self.branch(&operands[2 - self.value(&operands[0]).bits() as usize]);
            }
            Op::Switch => {
                let (selector, ty) = (self.value(&operands[0]).bits(), self.ty(&operands[0]));
                let case = operands[2..].chunks(2).find(|it| ty.wrap(literal(&it[0])) == selector);
                self.branch(case.map_or(&operands[1], |case| &case[1]));
            }
            Op::FunctionCall => self.call(operands, result),
            Op::Return | Op::ReturnValue => {
                let call = self.frames.pop().expect("a function is running").call;
                if let Some(returned) = operands.first() {
                    self.values[call] = self.value(returned).clone();
                }
            }
            Op::Store => {
                let [pointer, value] = [0, 1].map(|position| self.value(&operands[position]));
                memory.store(pointer, self.ty(&operands[0]), value)?;
            }
            _ => {
                self.values[result] = self.evaluate(memory, instruction, self.module.ty(result))?
            }
        }
        Ok(())
    }

    fn call(&mut self, operands: &[Operand], call: usize) {
        let function = &self.module.code.functions[self.module.positions[id(&operands[0])]];
        for (parameter, argument) in function.parameters.iter().zip(&operands[1..]) {
            let parameter = parameter.result_id.expect("a parameter has an id") as usize;
            self.values[parameter] = self.value(argument).clone();
        }
        let blocks = &function.blocks;
        self.frames.push(Frame { blocks, block: &blocks[0], next: 0, call });
    }

    fn branch(&mut self, label: &Operand) {
        let frame = self.frames.last_mut().expect("a function is running");
        let from = Operand::IdRef(frame.block.label_id().expect("a block has a label"));
        (frame.block, frame.next) = (&frame.blocks[self.module.positions[id(label)]], 0);
        let phis = frame.block.instructions.iter().take_while(|it| it.class.opcode == Op::Phi);
        let passed = Vec::from_iter(phis.map(|phi| {
            let pair = phi.operands.chunks(2).find(|pair| pair[1] == from).expect("it is valid");
            (phi.result_id.expect("a phi has an id") as usize, self.value(&pair[0]).clone())
        }));
        passed.into_iter().for_each(|(id, value)| self.values[id] = value);
    }

    /// The result of an instruction, whose type is `ty`.
    fn evaluate(&self, memory: &mut Memory, it: &Instruction, ty: &Type) -> Result<Value, Fault> {
        let (op, operands) = (it.class.opcode, &it.operands);
        let value = |position: usize| self.value(&operands[position]);
        let literals = |start: usize| operands[start..].iter().map(|it| literal(it) as usize);
        let lane = |position| match value(position).bits() as usize {
            lane if lane < value(0).parts().len() => Ok(lane),
            _ => Err("its lane is out of bounds"),
        };
        Ok(match op {
            Op::Undef => ty.filled(memory.noise.bits()),
            Op::CopyObject | Op::CopyLogical => value(0).clone(),
            Op::Variable => {
                let pointer = memory.allocate(ty);
                if operands.len() > 1 {
                    memory.store(&pointer, ty, value(1))?;
                }
                pointer
            }
            Op::Load => memory.load(value(0), ty)?,
            Op::AccessChain | Op::InBoundsAccessChain => Value::Pointer(self.chain(operands)),
            Op::CompositeConstruct => match ty.shape {
                Shape::Row { ref element, .. } if element.count().is_none() => {
                    operands.iter().flat_map(|part| self.value(part).parts()).cloned().collect()
                }
                _ => operands.iter().map(|part| self.value(part).clone()).collect(),
            },
            Op::CompositeExtract => literals(1).fold(value(0), |all, at| &all.parts()[at]).clone(),
            Op::CompositeInsert => value(1).with(&Vec::from_iter(literals(2)), value(0)),
            Op::VectorExtractDynamic => value(0).parts()[lane(1)?].clone(),
            Op::VectorInsertDynamic => value(0).with(&[lane(2)?], value(1)),
            Op::VectorShuffle => {
                let all = [value(0).parts(), value(1).parts()].concat();
                let undefined = Value::Scalar(ty.wrap(memory.noise.bits()));
                literals(2).map(|lane| all.get(lane).unwrap_or(&undefined).clone()).collect()
            }
            Op::Any => Value::Scalar(value(0).parts().iter().any(|it| it.bits() == 1).into()),
            Op::All => Value::Scalar(value(0).parts().iter().all(|it| it.bits() == 1).into()),
            Op::Select if self.ty(&operands[0]).count().is_none() => {
                value(2 - value(0).bits() as usize).clone()
            }
            Op::Bitcast => {
                let mut bytes = vec![0; ty.size];
                self.ty(&operands[0]).encode(value(0), &mut bytes);
                ty.decode(&bytes)
            }
            Op::IAddCarry | Op::UMulExtended | Op::SMulExtended => {
                let half = |shift| {
                    self.lanewise(memory, ty.member(0).1, None, operands, |lanes| {
                        Ok(match scalar::core(op, lanes, ty.width)? {
                            Number::Int(both) => Number::Int(both >> shift),
                            other => other,
                        })
                    })
                };
                return [0, ty.width].map(half).into_iter().collect();
            }
            Op::ExtInst => {
                let apply = |lanes| scalar::extended(literal(&operands[1]) as u32, lanes);
                self.lanewise(memory, ty, None, &operands[2..], apply)?
            }
            _ if it.class.opname.starts_with("Atomic") => {
                let old = memory.load(value(0), ty)?;
                let rest = &operands[3 + usize::from(op == Op::AtomicCompareExchange)..];
                let apply = |lanes| scalar::core(op, lanes, ty.width);
                let new = self.lanewise(memory, ty, Some(&old), rest, apply)?;
                memory.store(value(0), ty, &new).map(|()| old)?
            }
            _ => self.lanewise(memory, ty, None, operands, |it| scalar::core(op, it, ty.width))?,
        })
    }

    fn chain(&self, operands: &[Operand]) -> Option<Pointer> {
        let Value::Pointer(base) = *self.value(&operands[0]) else { unreachable!("it is valid") };
        let (mut pointer, mut ty) = (base?, self.ty(&operands[0]));
        for index in &operands[1..] {
            let index = Lane { bits: self.value(index).bits(), width: self.ty(index).width };
            let (offset, member, exists) = ty.member(index.signed().try_into().ok()?);
            (pointer.offset, ty) = (pointer.offset.checked_add(offset).filter(|_| exists)?, member);
        }
        Some(pointer)
    }

    /// Applies a function to each lane of `first`, if there is one, and of the operands.
    fn lanewise(
        &self,
        memory: &mut Memory,
        ty: &Type,
        first: Option<&Value>,
        operands: &[Operand],
        apply: impl Fn([Lane; 3]) -> Result<Number, Fault>,
    ) -> Result<Value, Fault> {
        let mut compute = |lane: usize| {
            let others = operands.iter().map(|it| (self.value(it), self.ty(it).width));
            let inputs = first.map(|first| (first, ty.width)).into_iter().chain(others);
            let mut lanes = [Lane { bits: 0, width: 64 }; 3];
            for (own, (input, width)) in lanes.iter_mut().zip(inputs) {
                *own = Lane { bits: input.parts()[lane % input.parts().len()].bits(), width };
            }
            let bits = apply(lanes)?.bits(ty.width).unwrap_or_else(|| memory.noise.bits());
            Ok(Value::Scalar(ty.wrap(bits)))
        };
        match ty.count() {
            None => compute(0),
            Some(count) => (0..count).map(compute).collect(),
        }
    }
}
