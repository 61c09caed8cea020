//! Reading and writing one view of a buffer through another.

use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Builder, Diagnostic, Ir, Op, Result, Type, Value};
use gyre_spirv_dialect::enums::MemoryAccess;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::{self, RuntimeArrayType, StructType};

use super::{View, size};

/// The most lanes that a vector has in a shader.
const MAX_LANES: u32 = 4;

/// Makes an address that of another view, and adapts all that is done with it.
pub(super) fn redirect(ir: &mut Ir, address: AddressOf, view: View) -> Result {
    let (pointer, ty) = (address.pointer(ir), view.global.ty(ir));
    address.set_variable(ir, view.global.sym_name(ir));
    if pointer.ty(ir) == ty {
        return Ok(());
    }
    let structure = types::pointee(ir, pointer.ty(ir)).and_then(|ty| ty.get::<StructType>(ir));
    let array = structure.and_then(|it| it.members().first()?.ty.get::<RuntimeArrayType>(ir));
    let element = array.expect("the variable was a view").element;
    ir.set_type(pointer, ty);
    for user in Vec::from_iter(pointer.users(ir)) {
        let chain = user.get::<AccessChain>(ir).ok_or_else(|| refusal(ir, user, view))?;
        let indices = first_piece(&mut ir.builder_before(user), chain, element, view.element)
            .ok_or_else(|| refusal(ir, user, view))?;
        let (old, new) =
            (chain.result(ir), AccessChain::to(&mut ir.builder_before(user), pointer, &indices));
        if old.ty(ir) != new.ty(ir) {
            for access in Vec::from_iter(old.users(ir)) {
                adapt(&mut ir.builder_before(access), access, new)
                    .ok_or_else(|| refusal(ir, access, view))?;
            }
        }
        ir.replace_op(user, &[new]);
    }
    Ok(())
}

fn refusal(ir: &Ir, op: Op, view: View) -> Diagnostic {
    let (name, element) = (view.global.sym_name(ir).as_str(ir), view.element.display(ir));
    op.error(ir, format_args!("can't go through @{name}, which holds the buffer as {element}"))
}

/// The indices among elements of type `to` at which the target of a chain among `from` starts.
fn first_piece(b: &mut Builder, chain: AccessChain, from: Type, to: Type) -> Option<Vec<Value>> {
    let (member, index, wanted) = match *chain.indices(b) {
        ref same @ [_, _, ..] if from == to => return Some(same.to_vec()),
        [member, index] => (member, index, from),
        [member, index, lane] if index.ty(b) == lane.ty(b) => {
            let first = scaled(b, index, types::lanes(b, from));
            (member, IAdd::build(b, first, lane), from.scalar(b))
        }
        _ => return None,
    };
    let [wanted_size, element_size, lane_size] = [wanted, to, to.scalar(b)].map(|ty| size(b, ty));
    if !types::is_vector(b, to) || types::is_vector(b, wanted) || wanted_size > element_size {
        return Some(vec![member, scaled(b, index, wanted_size / element_size)]);
    }
    let per_element = Constant::integer(b, index.ty(b), (element_size / wanted_size).into());
    let element = SDiv::build(b, index, per_element);
    let place = SMod::build(b, index, per_element);
    Some(vec![member, element, scaled(b, place, wanted_size / lane_size)])
}

fn scaled(b: &mut Builder, index: Value, factor: u32) -> Value {
    if factor == 1 {
        return index;
    }
    let factor = Constant::integer(b, index.ty(b), factor.into());
    IMul::build(b, index, factor)
}

/// Makes a load or a store go through the pointer to the first piece of its value.
fn adapt(b: &mut Builder, access: Op, first: Value) -> Option<()> {
    let piece = types::pointee(b, first.ty(b))?;
    if let Some(store) = access.get::<Store>(b) {
        let value = Some(store.value(b)).filter(|value| size(b, value.ty(b)) == size(b, piece))?;
        let value = cast(b, value, piece);
        b.set_operand(access, 0, first);
        b.set_operand(access, 1, value);
        return Some(());
    }
    let load = access.get::<Load>(b)?;
    let ty = load.value(b).ty(b);
    let pieces = load_pieces(b, load, first, size(b, ty) / size(b, piece))?;
    let value = join(b, &pieces, ty)?;
    b.replace_op(access, &[value]);
    Some(())
}

fn load_pieces(b: &mut Builder, load: Load, first: Value, count: u32) -> Option<Vec<Value>> {
    let chain = first.defined_by::<AccessChain>(b)?;
    let (base, mut indices) = (chain.base(b), chain.indices(b).to_vec());
    let flags = load.memory_access(b).map(|flags| flags - MemoryAccess::ALIGNED);
    let load_at = |b: &mut Builder, pointer| {
        let piece = Load::create(b, pointer);
        piece.set_memory_access(b, flags);
        piece.value(b)
    };
    let (mut pieces, mut one) = (vec![load_at(b, first)], None);
    for _ in 1..count {
        let last = indices.last_mut()?;
        let one = *one.get_or_insert_with(|| Constant::integer(b, last.ty(b), 1));
        *last = IAdd::build(b, *last, one);
        let pointer = AccessChain::to(b, base, &indices);
        pieces.push(load_at(b, pointer));
    }
    Some(pieces)
}

/// The value that has the bits of some pieces of one type, the lowest first.
fn join(b: &mut Builder, pieces: &[Value], ty: Type) -> Option<Value> {
    let piece = pieces[0].ty(b);
    if let [only] = *pieces {
        return Some(cast(b, only, ty));
    }
    let fits_piece = types::is_vector(b, ty) && size(b, ty.scalar(b)) <= size(b, piece);
    let lane = if fits_piece { ty.scalar(b) } else { piece.scalar(b) };
    let with_size_of = |ty| match size(b, ty) / size(b, lane) {
        1 => Some(lane),
        lanes @ ..=MAX_LANES => Some(b.ty(VectorType::flat(lanes.into(), lane))),
        _ => None,
    };
    let (part, whole) = (with_size_of(piece)?, with_size_of(ty)?);
    let parts = Vec::from_iter(pieces.iter().map(|&piece| cast(b, piece, part)));
    let whole = CompositeConstruct::build(b, &parts, whole);
    Some(cast(b, whole, ty))
}

fn cast(b: &mut Builder, value: Value, ty: Type) -> Value {
    if value.ty(b) == ty { value } else { Bitcast::build(b, value, ty) }
}
