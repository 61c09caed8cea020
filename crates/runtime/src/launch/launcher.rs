//! A function of the host around one kernel, whose arrays then stay on the device.

use std::sync::Arc;

use gyre_compiler::Compiler;
use gyre_compiler::reflection::{EntryPoint, SourceKernel};
use gyre_func::{Func, Return};
use gyre_gpu::LaunchFunc;
use gyre_gpu_to_spirv::stated_workgroup_size;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{InsertPoint, Ir, Name, Type, Unit};
use gyre_resolve_launches::{Conventions, resolve_launches};

use super::choose_kernel;
use crate::{Error, Executable};

/// A program with one more function, which launches a kernel.
#[derive(Debug)]
#[non_exhaustive]
pub struct Launcher {
    /// The program.
    pub executable: Executable,
    /// The name of the function. It takes the kernel's arguments, and then the workgroups along
    /// each axis as an `index`.
    pub function: String,
    /// What the source says of the kernel.
    pub entry: EntryPoint,
}

impl Launcher {
    /// The launcher of the [chosen](choose_kernel) kernel in a program that a compiler has read.
    ///
    /// # Errors
    /// If there is no such kernel, it has no size, or it is in a `spirv.module`.
    pub fn new(
        compiler: Arc<Compiler>,
        program: &Executable,
        kernel: Option<&str>,
    ) -> Result<Self, Error> {
        let workgroup_size = compiler.options().workgroup_size;
        let mut unit = with_resolved_launches(program, workgroup_size)?;
        let ir = &mut unit.ir;
        let kernels = SourceKernel::all(ir, unit.root);
        let SourceKernel { function, mut entry, .. } = choose_kernel(&kernels, kernel)?.clone();
        let Some(kernel) = function.and_then(|function| function.get::<gyre_gpu::Func>(ir)) else {
            return Err(Error::unplaced("the host can't launch a kernel of a spirv.module"));
        };
        entry.workgroup_size = entry.workgroup_size.or(workgroup_size);
        let Some(threads) = entry.workgroup_size else {
            let message =
                "has no workgroup size: give it 'spirv.entry_point_abi' or 'known_block_size'";
            return Err(kernel.error(ir, message).into());
        };
        kernel.forget_grid_size(ir);
        let function = add_function(ir, kernel, threads).as_str(ir).to_owned();
        let executable = Executable::new(compiler, program.semantics().clone(), unit);
        Ok(Self { executable, function, entry })
    }

    /// The kernels that there are to choose from. They have no [function](SourceKernel::function).
    ///
    /// # Errors
    /// If a `gpu.launch` can't become a kernel.
    pub fn kernels(compiler: &Compiler, program: &Executable) -> Result<Vec<SourceKernel>, Error> {
        let unit = with_resolved_launches(program, compiler.options().workgroup_size)?;
        let mut kernels = SourceKernel::all(&unit.ir, unit.root);
        kernels.iter_mut().for_each(|kernel| kernel.function = None);
        Ok(kernels)
    }
}

/// A copy in which each `gpu.launch` is a kernel, and kernels have the sizes of their launches.
fn with_resolved_launches(
    program: &Executable,
    assumed_block_size: Option<[u32; 3]>,
) -> Result<Unit, Error> {
    let mut unit = Unit::copy_of(&program.unit().ir, program.unit().root);
    let conventions = Conventions {
        has_workgroup_size: |ir, kernel| stated_workgroup_size(ir, *kernel).is_some(),
        // The source's launches say nothing of whether the caller's buffers overlap.
        is_restricted: None,
        assumed_block_size,
    };
    resolve_launches(&mut unit.ir, unit.root, conventions)?;
    Ok(unit)
}

/// Returns its name. It has the kernel's place, and its arguments have their names.
fn add_function(ir: &mut Ir, kernel: gyre_gpu::Func, threads: [u32; 3]) -> Name {
    let module = kernel.enclosing::<gyre_gpu::Module>(ir).expect("a kernel is in a module");
    let (kernel, loc) = (kernel.as_function(), kernel.loc(ir));
    let host = module.ancestors(ir).nth(1).expect("a program is a module");
    let name = SymbolTable::new(ir, host).unused_name(ir, "gyre.launch");

    let own = kernel.signature(ir).inputs.clone();
    let inputs = [&own[..], &[Type::INDEX; 3]].concat();
    let signature = FunctionType { inputs, results: Vec::new() };
    let function =
        Func::create(&mut ir.builder(InsertPoint::Before(*module), loc), name, signature);
    let body = ir.append_block(function.body(ir), &[]);
    let parameters = kernel.entry(ir).expect("a kernel has a body").args(ir)[..own.len()].to_vec();
    let args = Vec::from_iter(parameters.iter().map(|it| ir.add_arg(body, it.ty(ir), it.loc(ir))));
    let [gx, gy, gz] = [(); 3].map(|()| ir.add_arg(body, Type::INDEX, loc));

    let path = SymbolRef { root: module.sym_name(ir), nested: [kernel.sym_name(ir)][..].into() };
    let b = &mut ir.builder(InsertPoint::End(body), loc);
    let [tx, ty, tz] = threads.map(|count| gyre_arith::Constant::index(b, count.into()));
    LaunchFunc::create(
        b,
        &[],
        gx,
        gy,
        gz,
        tx,
        ty,
        tz,
        None,
        None,
        None,
        None,
        &args,
        None,
        path,
        None,
    );
    Return::create(b, &[]);
    name
}
