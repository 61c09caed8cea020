//! What one walk over a module tells all optimizations.

use gyre_ir_core::{Ir, Name, Op, Type, Value, recursive};
use gyre_spirv_dialect::attrs::decoration_named;
use gyre_spirv_dialect::enums::{AddressingModel, BuiltIn, Decoration, MemoryModel, StorageClass};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::{self, StructBody, StructType};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

/// A global variable, and how the module uses it.
pub(crate) struct Global {
    pub(crate) op: GlobalVariable,
    pub(crate) class: StorageClass,
    pub(crate) built_in: Option<BuiltIn>,
    /// Whether accesses through it mean just that, and no pointer of unknown origin reaches it.
    pub(crate) is_plain: bool,
    /// Whether it may overlap the other variables that may.
    pub(crate) is_aliased: bool,
    /// Whether no invocation can write to it.
    pub(crate) is_fixed: bool,
    /// The ops that give its address. Some may have been erased since.
    addresses: SmallVec<[Op; 2]>,
    users: Users,
}

/// The functions that use a variable.
#[derive(Clone, Copy, PartialEq)]
enum Users {
    Nobody,
    One(Name),
    Several,
}

/// The ops in the lists may have been erased since.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) globals: Vec<Global>,
    positions: HashMap<Name, usize>,
    workgroup_sizes: HashMap<Name, [u32; 3]>,
    /// Each function that has variables, with those.
    pub(crate) variables: Vec<(Func, Vec<Variable>)>,
    /// In the order of the text.
    pub(crate) loops: Vec<Loop>,
    /// Whether Vulkan's limits hold, as they don't for OpenCL.
    pub(crate) is_shader: bool,
}

impl Survey {
    pub(crate) fn of(ir: &Ir, module: Module) -> Self {
        let mut survey = Self::default();
        let members = module.body(ir).ops(ir);
        survey.is_shader = module.memory_model(ir) != MemoryModel::OpenCL;
        for op in members.clone().filter_map(|op| op.get::<GlobalVariable>(ir)) {
            survey.positions.insert(op.sym_name(ir), survey.globals.len());
            survey.globals.push(Global::new(ir, op));
        }
        // A variable that another starts out pointing to can be reached without its name.
        for name in Vec::from_iter(survey.globals.iter().filter_map(|it| it.op.initializer(ir))) {
            survey.positions.get(&name).inspect(|&&at| survey.globals[at].is_plain = false);
        }
        members.clone().filter_map(|op| op.get(ir)).for_each(|op| survey.add_function(ir, op));
        survey.find_shared_bindings(ir, members.clone().filter_map(|op| op.get(ir)));
        survey.spread_writes(ir, module);

        // A constant with this decoration overrides every `LocalSize`.
        let overrides = |op: Op| {
            !op.is::<GlobalVariable>(ir) && decorations(ir, op).any(|it| it == Decoration::BuiltIn)
        };
        if !members.clone().any(overrides) {
            let sizes = members.filter_map(|op| op.get::<ExecutionMode>(ir)?.workgroup_size(ir));
            survey.workgroup_sizes.extend(sizes);
        }
        survey
    }

    fn add_function(&mut self, ir: &Ir, function: Func) {
        let only_this = Users::One(function.sym_name(ir));
        let mut variables = Vec::new();
        for op in function.walk(ir) {
            if let Some(address) = op.get::<AddressOf>(ir)
                && let Some(&position) = self.positions.get(&address.variable(ir))
            {
                let global = &mut self.globals[position];
                let is_alone = global.users == Users::Nobody || global.users == only_this;
                global.users = if is_alone { only_this } else { Users::Several };
                global.is_fixed &= is_read_only(global.class) || is_only_read(ir, op.result(ir));
                global.addresses.push(op);
            }
            variables.extend(op.get::<Variable>(ir));
            self.loops.extend(op.get::<Loop>(ir));
        }
        self.variables.extend((!variables.is_empty()).then_some((function, variables)));
    }

    /// Variables at one binding are the same memory, unless each belongs to another entry point.
    fn find_shared_bindings(&mut self, ir: &Ir, entry_points: impl Iterator<Item = EntryPoint>) {
        let kernels = HashSet::<_>::from_iter(entry_points.map(|op| op.function(ir)));
        let key = |global: &Global| {
            let binding = (global.op.descriptor_set(ir), global.op.binding(ir)?);
            let kernel = match global.users {
                Users::Nobody => return None,
                Users::One(function) => kernels.contains(&function).then_some(function),
                Users::Several => None,
            };
            Some((binding, kernel))
        };
        let mut at_binding = HashMap::new();
        let mut in_kernel = HashMap::new();
        for (binding, kernel) in self.globals.iter().filter_map(key) {
            *at_binding.entry(binding).or_insert(0) += 1;
            *in_kernel.entry((binding, kernel)).or_insert(0) += 1;
        }
        for global in &mut self.globals {
            if let Some((binding, kernel)) = key(global) {
                let is_apart =
                    in_kernel[&(binding, kernel)] == 1 && !in_kernel.contains_key(&(binding, None));
                global.is_plain &= at_binding[&binding] == 1 || is_apart;
            }
        }
    }

    /// A write to one aliased variable may change them all.
    fn spread_writes(&mut self, ir: &Ir, module: Module) {
        let may_write = |it: &Global| !it.is_fixed && (it.is_aliased || !it.is_plain);
        let has_addresses = module.addressing_model(ir) != AddressingModel::Logical;
        if has_addresses || self.globals.iter().any(may_write) {
            for global in &mut self.globals {
                global.is_fixed &= !global.is_aliased;
            }
        }
    }

    /// Whether a pointer may lead into an aliased variable.
    pub(crate) fn may_be_aliased(&self, ir: &Ir, pointer: Value) -> bool {
        let root = root_of(ir, pointer);
        match self.global_at(ir, root) {
            Some(global) => global.is_aliased || !global.is_plain,
            None => root.defined_by::<Variable>(ir).is_none(),
        }
    }

    /// The variable whose address a value is.
    pub(crate) fn global_at(&self, ir: &Ir, address: Value) -> Option<&Global> {
        Some(&self.globals[self.position(ir, address.defined_by(ir)?)?])
    }

    /// The position in [`Survey::globals`] of the variable whose address an op gives.
    pub(crate) fn position(&self, ir: &Ir, address: AddressOf) -> Option<usize> {
        self.positions.get(&address.variable(ir)).copied()
    }

    pub(crate) fn workgroup_size(&self, function: Name) -> Option<[u32; 3]> {
        self.workgroup_sizes.get(&function).copied()
    }

    pub(crate) fn plain_buffers(&self) -> impl Iterator<Item = &Global> {
        self.globals.iter().filter(|it| it.is_plain && it.class == StorageClass::StorageBuffer)
    }
}

impl Global {
    fn new(ir: &Ir, op: GlobalVariable) -> Self {
        let pointer = op.pointer_type(ir);
        let class = pointer.storage_class;
        let built_in = op.built_in(ir);
        let is_aliased = decorations(ir, *op).any(|it| it == Decoration::Aliased);
        let is_understood = |decoration| match decoration {
            Decoration::Aliased => class == StorageClass::StorageBuffer,
            other => !is_special(other),
        };
        let is_plain = op.attr(ir, GlobalVariable::LINKAGE).is_none()
            && decorations(ir, *op).all(is_understood)
            && has_plain_members(ir, pointer.pointee, &mut 1_000);
        let addresses = SmallVec::new();
        let users = Users::Nobody;
        Self { op, class, built_in, is_plain, is_aliased, is_fixed: true, addresses, users }
    }

    pub(crate) fn addresses(&self, ir: &Ir) -> impl Iterator<Item = Value> {
        self.addresses.iter().filter(|op| !op.is_erased(ir)).map(|op| op.result(ir))
    }

    /// A copy of what its block holds, to make another type of. A named struct stays as it is.
    pub(crate) fn block_body(&self, ir: &Ir) -> Option<StructBody> {
        let block = self.op.pointer_type(ir).pointee.get::<StructType>(ir)?;
        block.body().filter(|_| block.name().is_none()).cloned()
    }

    /// Changes the pointer type of the variable and of its addresses.
    pub(crate) fn set_type(&self, ir: &mut Ir, ty: Type) {
        self.op.set_ty(ir, ty);
        Vec::from_iter(self.addresses(ir)).into_iter().for_each(|address| ir.set_type(address, ty));
    }
}

fn root_of(ir: &Ir, mut pointer: Value) -> Value {
    while let Some(chain) = pointer.defined_by::<AccessChain>(ir) {
        pointer = chain.base(ir);
    }
    pointer
}

fn decorations(ir: &Ir, op: Op) -> impl Iterator<Item = Decoration> {
    op.discardable_attrs(ir).iter().filter_map(|attr| decoration_named(attr.name.as_str(ir)))
}

fn is_special(decoration: Decoration) -> bool {
    matches!(decoration, Decoration::Aliased | Decoration::Volatile | Decoration::Coherent)
}

/// Types can nest and repeat without measure, so this gives up after some steps.
#[recursive]
fn has_plain_members(ir: &Ir, ty: Type, steps: &mut u32) -> bool {
    *steps = steps.saturating_sub(1);
    let Some(structure) = ty.get::<StructType>(ir) else {
        let element = types::member_type(ir, ty, 0);
        return *steps > 0 && element.is_none_or(|ty| has_plain_members(ir, ty, steps));
    };
    *steps > 0
        && structure.members().iter().all(|member| {
            !member.decorations.iter().any(|decorated| is_special(decorated.decoration))
                && has_plain_members(ir, member.ty, steps)
        })
}

fn is_read_only(class: StorageClass) -> bool {
    matches!(class, StorageClass::Input | StorageClass::PushConstant)
}
