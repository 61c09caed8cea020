//! What is known while one function is flattened.

use gyre_gpu::DynamicSharedMemory;
use gyre_ir_core::{Function, Ir, Op, Result, Value};
use gyre_shapes::Mixed;
use hashbrown::HashMap;

use crate::access::Access;
use crate::candidates::Choices;
use crate::globals::Globals;
use crate::target::TargetMemory;
use crate::view::{Origin, Root, View};

pub(crate) struct Flattener<'a> {
    pub(crate) function: Function,
    pub(crate) memory: &'a TargetMemory<'a>,
    pub(crate) globals: &'a mut Globals,
    pub(crate) roots: Vec<Root>,
    /// A root that is only accessed, at static strides, has no view and stays as it is.
    pub(crate) views: HashMap<Value, View>,
    pub(crate) choices: Choices,
    /// The accesses whose buffer is known only at run time.
    pub(crate) undecided: Vec<(Access, Mixed, Origin)>,
    /// The ops that made memrefs, each before those that use it.
    pub(crate) obsolete: Vec<Op>,
}

impl<'a> Flattener<'a> {
    pub(crate) fn new(
        function: Function,
        memory: &'a TargetMemory,
        globals: &'a mut Globals,
    ) -> Self {
        Self {
            function,
            memory,
            globals,
            roots: Vec::new(),
            views: HashMap::new(),
            choices: Choices::default(),
            undecided: Vec::new(),
            obsolete: Vec::new(),
        }
    }

    pub(crate) fn view(&self, ir: &Ir, user: Op, memref: Value) -> Result<View> {
        if let Some(memory) = memref.defined_by::<DynamicSharedMemory>(ir) {
            let message = "has no size before its launch: allocate a static size, or use gyre run";
            return Err(memory.error(ir, message));
        }
        let view = self.views.get(&memref).cloned();
        view.ok_or_else(|| user.error(ir, "uses a memref whose buffer or strides are unknown"))
    }
}
