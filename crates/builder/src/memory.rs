//! Buffers, workgroup memory and variables.

use std::marker::PhantomData;

use gyre_arith::{AtomicKind, Constant};
use gyre_gpu::AddressSpace;
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Context, Type, Value};
use gyre_memref::{Alloc, Alloca, AtomicRmw, Dim, Load, Store};

use crate::{Kernel, Number, Operand, Scalar, Val};

/// A memref of `T` with `RANK` dimensions.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'k, T, const RANK: usize> {
    kernel: &'k Kernel,
    memref: Value,
    element: PhantomData<T>,
}

/// A value of one invocation that can change.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'k, T>(Buffer<'k, T, 0>);

impl Kernel {
    /// Declares the next argument as a dense buffer. The host chooses the sizes that are `None`.
    #[track_caller]
    pub fn buffer<T: Scalar, const RANK: usize>(
        &self,
        shape: [Option<u32>; RANK],
    ) -> Buffer<'_, T, RANK> {
        Buffer::new(self, self.argument(|cx| memref::<T>(cx, &shape, None)))
    }

    /// Memory that a workgroup shares. Its contents start undefined.
    #[track_caller]
    pub fn shared<T: Scalar, const RANK: usize>(&self, shape: [u32; RANK]) -> Buffer<'_, T, RANK> {
        let memref = self.with_builder(|b| {
            let ty = memref::<T>(b, &shape.map(Some), Some(AddressSpace::Workgroup));
            Alloc::build(b, &[], &[], ty)
        });
        Buffer::new(self, memref)
    }

    /// An array of one invocation. Its contents start undefined.
    #[track_caller]
    pub fn local<T: Scalar, const RANK: usize>(&self, shape: [u32; RANK]) -> Buffer<'_, T, RANK> {
        let memref = self.with_builder(|b| {
            let ty = memref::<T>(b, &shape.map(Some), None);
            Alloca::build(b, &[], &[], ty)
        });
        Buffer::new(self, memref)
    }

    /// A variable with its first value.
    #[track_caller]
    pub fn variable<T: Scalar>(&self, first: impl Operand<T>) -> Variable<'_, T> {
        let variable = Variable(self.local([]));
        variable.set(first);
        variable
    }
}

fn memref<T: Scalar>(cx: &Context, shape: &[Option<u32>], space: Option<AddressSpace>) -> Type {
    let extent = |size: &Option<u32>| size.map_or(Extent::Dynamic, |it| Extent::Static(it.into()));
    let memory_space = space.map(|space| AddressSpace::encode(cx, space));
    let shape = shape.iter().map(extent).collect();
    cx.ty(MemRefType { shape, element: T::TYPE, layout: None, memory_space })
}

impl<'k, T: Scalar, const RANK: usize> Buffer<'k, T, RANK> {
    fn new(kernel: &'k Kernel, memref: Value) -> Self {
        Self { kernel, memref, element: PhantomData }
    }

    /// The memref, for [`Kernel::with_builder`].
    pub fn raw(self) -> Value {
        self.memref
    }

    /// The size of a dimension.
    #[track_caller]
    pub fn size(self, dimension: usize) -> Val<'k, usize> {
        self.kernel.compute(|b| {
            let dimension = Constant::index(b, dimension as i64);
            Dim::build(b, self.memref, dimension)
        })
    }

    /// Reads an element, which must be within the shape.
    #[track_caller]
    pub fn load(self, at: [Val<'k, usize>; RANK]) -> Val<'k, T> {
        let at = self.indices(at);
        self.kernel.compute(|b| Load::build(b, self.memref, &at))
    }

    /// Writes an element, which must be within the shape.
    #[track_caller]
    pub fn store(self, at: [Val<'k, usize>; RANK], value: impl Operand<T>) {
        let (at, value) = (self.indices(at), value.value_in(self.kernel));
        self.kernel.with_builder(|b| Store::create(b, value, self.memref, &at));
    }

    /// Adds to an element in one step, and returns what it was before.
    #[track_caller]
    pub fn atomic_add(self, at: [Val<'k, usize>; RANK], value: impl Operand<T>) -> Val<'k, T>
    where
        T: Number,
    {
        let (at, value) = (self.indices(at), value.value_in(self.kernel));
        let kind = T::choose(AtomicKind::AddI, AtomicKind::AddI, AtomicKind::AddF);
        self.kernel.compute(|b| AtomicRmw::build(b, value, self.memref, &at, kind))
    }

    fn indices(self, at: [Val<usize>; RANK]) -> [Value; RANK] {
        at.map(|index| index.value_in(self.kernel))
    }
}

impl<'k, T: Scalar> Variable<'k, T> {
    /// The value that it has now.
    #[track_caller]
    pub fn get(self) -> Val<'k, T> {
        self.0.load([])
    }

    /// Gives it another value.
    #[track_caller]
    pub fn set(self, value: impl Operand<T>) {
        self.0.store([], value);
    }
}
