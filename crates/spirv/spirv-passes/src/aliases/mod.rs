//! Making one variable of those that are bound to the same buffer.

mod access;

use std::collections::BTreeMap;

use gyre_ir_core::attrs::DictionaryAttr;
use gyre_ir_core::{Context, Ir, Name, Op, Result, Type};
use gyre_spirv_dialect::ops::{self, GlobalVariable};
use gyre_spirv_dialect::types::{self, Member, RuntimeArrayType, StructType};
use hashbrown::{HashMap, HashSet};

const ALIASED: &str = "aliased";

/// Keeps one of the `aliased` variables of each binding, for targets that forbid several, and
/// sends the accesses to the others through it.
///
/// The variables must be arrays of numbers or of vectors, without gaps. The one with the smallest
/// vectors is kept, or else that with the smallest numbers.
///
/// # Errors
/// If an access can't be sent through it, such as a store to something larger than its elements.
pub fn unify_aliased_resources(ir: &mut Ir, module: ops::Module) -> Result {
    let mut bindings = BTreeMap::<_, Vec<GlobalVariable>>::new();
    for global in module.body(ir).ops(ir).filter_map(|op| op.get::<GlobalVariable>(ir)) {
        if let Some(binding) = global.descriptor_set(ir).zip(global.binding(ir)) {
            bindings.entry(binding).or_default().push(global);
        }
    }
    let mut replacements = HashMap::new();
    for globals in bindings.into_values() {
        let aliased = globals.iter().filter(|global| global.attr_named(ir, ALIASED).is_some());
        let views: Option<Vec<_>> = aliased.map(|&global| View::of(ir, global)).collect();
        let Some(views) = views.filter(|views| views.len() > 1) else { continue };
        let Some(kept) = View::finest(ir, &views) else { continue };
        keep_shared_attrs(ir, kept.global, &views);
        if views.len() == globals.len() {
            ir.set_attr_named(*kept.global, ALIASED, None);
        }
        for view in views.iter().filter(|view| *view.global != *kept.global) {
            replacements.insert(view.global.sym_name(ir), kept);
            ir.erase_op(*view.global);
        }
    }
    redirect(ir, module, &replacements)
}

/// A variable of the form `struct<(rtarray<element>)>`.
#[derive(Clone, Copy)]
struct View {
    global: GlobalVariable,
    element: Type,
    offset: Option<u32>,
}

impl View {
    fn of(ir: &Ir, global: GlobalVariable) -> Option<Self> {
        let structure = global.pointer_type(ir).pointee.get::<StructType>(ir)?;
        let &[Member { ty, offset, .. }] = structure.members() else { return None };
        let &RuntimeArrayType { element, stride } = ty.get(ir)?;
        let lane = element.scalar(ir);
        let is_dense = (types::is_integer(ir, lane) || types::is_float(ir, lane))
            && types::lanes(ir, element).is_power_of_two()
            && stride.is_none_or(|stride| stride <= size(ir, element));
        is_dense.then_some(Self { global, element, offset })
    }

    /// The view that the others can be pieced together from. Vectors keep accesses wide.
    fn finest(ir: &Ir, views: &[Self]) -> Option<Self> {
        let coarseness = |it: &&Self| (!types::is_vector(ir, it.element), size(ir, it.element));
        let finest = *views.iter().min_by_key(coarseness)?;
        let start = |view: &Self| (view.global.pointer_type(ir).storage_class, view.offset);
        let lane_size = |view: &Self| size(ir, view.element.scalar(ir));
        let fits = |view| start(view) == start(&finest) && lane_size(view) >= lane_size(&finest);
        views.iter().all(fits).then_some(finest)
    }
}

/// The bytes of a number or a vector.
fn size(cx: &Context, ty: Type) -> u32 {
    types::lanes(cx, ty) * ty.scalar(cx).bit_width(cx).unwrap_or(0) / 8
}

/// A promise, such as not to write, holds if all variables make it. A demand holds if one does.
fn keep_shared_attrs(ir: &mut Ir, kept: GlobalVariable, views: &[View]) {
    let is_shared = |name| views.iter().all(|view| view.global.attr_named(ir, name).is_some());
    let promises = ["non_readable", "non_writable", "restrict"];
    let broken = Vec::from_iter(promises.into_iter().filter(|name| !is_shared(name)));
    let all = views.iter().flat_map(|view| view.global.discardable_attrs(ir));
    let holding = all.filter(|attr| !broken.contains(&attr.name.as_str(ir)));
    ir.set_discardable(*kept, Some(ir.attr(DictionaryAttr::new(ir, holding.copied()))));
}

fn redirect(ir: &mut Ir, module: ops::Module, replacements: &HashMap<Name, View>) -> Result {
    let names_variables = |op: &Op| op.is::<ops::AddressOf>(ir) || op.is::<ops::EntryPoint>(ir);
    for op in Vec::from_iter(module.walk(ir).filter(names_variables)) {
        if let Some(entry_point) = op.get::<ops::EntryPoint>(ir) {
            let new = |old| replacements.get(&old).map_or(old, |kept| kept.global.sym_name(ir));
            let mut seen = HashSet::new();
            let names = entry_point.interface(ir).into_iter().map(new);
            let names = names.filter(|&name| seen.insert(name)).collect();
            entry_point.set_interface(ir, names);
        } else if let Some(address) = op.get::<ops::AddressOf>(ir)
            && let Some(&kept) = replacements.get(&address.variable(ir))
        {
            access::redirect(ir, address, kept)?;
        }
    }
    Ok(())
}
