//! Modules and kernels under construction.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use gyre_gpu::{Func, Return};
use gyre_ir_core::attrs::Location;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{
    Block, Builder, Context, InsertPoint, Ir, Loc, Program, Type, Unit, Value, builtin,
};

/// A `gpu.module` under construction.
#[derive(Debug)]
pub struct Module {
    unit: Unit,
    body: Block,
}

impl Module {
    /// An empty module. The context needs the dialects `arith`, `gpu`, `memref` and `scf`.
    #[track_caller]
    pub fn new(cx: &Arc<Context>, name: &str) -> Self {
        let (mut ir, loc) = (Ir::new(cx), caller(cx));
        let root = builtin::Module::create_top(&mut ir, loc);
        let end = InsertPoint::End(root.body_block(&ir));
        let module = gyre_gpu::Module::create(&mut ir.builder(end, loc), cx.name(name));
        let body = ir.append_block(module.body(&ir), &[]);
        Self { unit: Unit { ir, root: *root }, body }
    }

    /// Adds a kernel. `build` declares its arguments, in order, and then computes.
    #[track_caller]
    pub fn kernel(self, name: &str, workgroup_size: [u32; 3], build: impl FnOnce(&Kernel)) -> Self {
        let Self { unit: Unit { mut ir, root }, body } = self;
        let (name, loc) = (ir.name(name), caller(&ir));
        let b = &mut ir.builder(InsertPoint::End(body), loc);
        let function = Func::create(b, name, FunctionType::default());
        function.set_kernel(b, true);
        function.set_known_block_size(b, Some(workgroup_size));
        let entry = ir.append_block(function.body(&ir), &[]);

        let kernel = Kernel { ir: RefCell::new(ir), entry, block: Cell::new(entry) };
        build(&kernel);
        kernel.with_builder(|b| Return::create(b, &[]));
        let mut ir = kernel.ir.into_inner();
        let signature =
            FunctionType { inputs: entry.arg_types(&ir).collect(), results: Vec::new() };
        function.as_function().set_signature(&mut ir, signature);
        Self { unit: Unit { ir, root }, body }
    }

    /// The program, to compile or to print. It hasn't been verified.
    pub fn finish(self) -> Program {
        self.unit.into()
    }
}

/// A kernel under construction. Ops go to the end of the block that is being built.
#[derive(Debug)]
pub struct Kernel {
    pub(crate) ir: RefCell<Ir>,
    entry: Block,
    pub(crate) block: Cell<Block>,
}

impl Kernel {
    /// Creates ops of any dialect. [`Val::raw`](crate::Val::raw) and [`Kernel::typed`] lead
    /// there and back.
    ///
    /// # Panics
    /// If `build` uses this kernel other than through the builder.
    #[track_caller]
    pub fn with_builder<R>(&self, build: impl FnOnce(&mut Builder) -> R) -> R {
        let mut ir = self.ir.borrow_mut();
        let loc = caller(&ir);
        build(&mut ir.builder(InsertPoint::End(self.block.get()), loc))
    }

    #[track_caller]
    pub(crate) fn argument(&self, ty: impl FnOnce(&Context) -> Type) -> Value {
        self.with_builder(|b| {
            let (ty, loc) = (ty(b), b.loc);
            b.add_arg(self.entry, ty, loc)
        })
    }
}

/// The place in the front end's Rust code that is building.
#[track_caller]
fn caller(cx: &Context) -> Loc {
    let caller = std::panic::Location::caller();
    let start = (caller.line(), caller.column());
    let place = Location::File { name: cx.name(caller.file()), start, end: start };
    Loc::UNKNOWN.with_origin(cx, cx.attr(place))
}
