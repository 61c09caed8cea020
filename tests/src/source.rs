//! Running a kernel's source in gyre's own interpreter, on the buffers that a device would get.

use std::sync::{Arc, LazyLock};

use gyre_compiler::{Compiler, Source};
use gyre_ir_core::types::{MemRefType, element_count};
use gyre_ir_core::{Context, Function, Ir, Op, Type, Unit};
use gyre_runtime::interpreter::{
    Datum, Element, Grid, Interpreter, Layout, Mode, Semantics, Settings, View,
};

static COMPILER: LazyLock<Compiler> = LazyLock::new(Compiler::new);
static SEMANTICS: LazyLock<Semantics> = LazyLock::new(gyre_runtime::semantics);

/// The kernel `main`, ready to be interpreted.
pub(crate) struct SourceKernel {
    interpreter: Interpreter,
    cx: Arc<Context>,
    inputs: Vec<Type>,
    threads: [u32; 3],
}

impl SourceKernel {
    pub(crate) fn read(text: &str, mode: Mode) -> Result<Self, String> {
        let source = Source::new("test.mlir", text);
        let mut program = COMPILER.read(&source).map_err(|error| error.to_string())?;
        COMPILER.isolate_kernels(&mut program).map_err(|error| error.to_string())?;
        let Unit { ir, root } = program.into_unit();
        Self::inside(&ir, root, mode).ok_or("there is no kernel named main")?
    }

    /// `None` if there is no such kernel in an op.
    pub(crate) fn inside(ir: &Ir, root: Op, mode: Mode) -> Option<Result<Self, String>> {
        let mut kernels = root.walk(ir).filter_map(|op| op.get::<gyre_gpu::Func>(ir));
        let kernel: Function =
            kernels.find(|it| it.sym_name(ir).as_str(ir) == "main")?.as_function();
        let threads = gyre_gpu_to_spirv::stated_workgroup_size(ir, *kernel)?;
        let prepared =
            Interpreter::new(&SEMANTICS, ir, kernel, Settings { mode, ..Settings::default() });
        let (inputs, cx) = (kernel.signature(ir).inputs.clone(), Arc::clone(ir.context()));
        let kernel = prepared.map(|interpreter| Self { interpreter, cx, inputs, threads });
        Some(kernel.map_err(|error| error.report().to_string()))
    }

    pub(crate) fn run(&self, groups: [u32; 3], buffers: &mut [&mut [u8]]) -> Result<(), String> {
        let args = self.inputs.iter().zip(&*buffers).map(|(&ty, bytes)| self.argument(ty, bytes));
        let args = args.collect::<Option<Vec<_>>>().ok_or("a buffer doesn't suit its type")?;
        let launched =
            self.interpreter.launch(Grid::new(groups, self.threads), &args, &mut Vec::new());
        launched.map_err(|mistake| mistake.diagnostic().report().to_string())?;
        for (buffer, arg) in buffers.iter_mut().zip(&args) {
            arg.as_view().inspect(|view| buffer.copy_from_slice(&view.buffer_bytes()));
        }
        Ok(())
    }

    /// A dynamic size comes from the length of the buffer.
    fn argument(&self, ty: Type, bytes: &[u8]) -> Option<Datum> {
        let cx = &*self.cx;
        let Some(memref) = ty.get::<MemRefType>(cx) else {
            let view =
                View::new(bytes.into(), Element::of(cx, ty)?.on_device(), Layout::default())?;
            return Some(Datum::from_bits(view.numbers()));
        };
        let element = Element::of(cx, memref.element)?.on_device();
        let known =
            Vec::from_iter(memref.shape.iter().copied().filter(|it| it.as_static().is_some()));
        let size = (8 * bytes.len() as u64 / element.bits()).checked_div(element_count(&known)?);
        let layout = Layout::of_type(cx, ty, &[size.unwrap_or(0).cast_signed()], &[])?;
        Some(View::new(bytes.into(), element, layout)?.into())
    }
}
