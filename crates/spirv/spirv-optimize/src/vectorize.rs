//! Merging accesses to adjacent elements of a buffer into accesses to vectors.
//!
//! A driver can't do this, since it doesn't know how an array of scalars is aligned. A pointer
//! can't be cast either, so the whole buffer becomes an array of vectors. That needs the lane of
//! each access to be known, if need be after unrolling the loop that walks through the buffer.
//! Elements after the last whole vector become a second member, which needs constant indices.

use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Attr, Block, Builder, Effects, Handle, Ir, Op, Type, Value};
use gyre_spirv_dialect::enums::StorageClass::StorageBuffer;
use gyre_spirv_dialect::enums::{Enum, MemoryAccess};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::{self, ArrayType, Member, StructType};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::counter::Counter;
use crate::linear::{Linear, Term};
use crate::loads::plain_access;
use crate::survey::{Global, Survey};
use crate::unroll::Straight;

/// The most ops between the first and the last access of a vector, in a buffer that is written.
const MOST_APART: usize = 512;

/// A shorter loop isn't worth the larger code, unless it has one trip per lane and so vanishes.
const LEAST_TRIPS: i64 = 128;

/// Returns whether it merged any.
pub(crate) fn merge_accesses(ir: &mut Ir, survey: &Survey) -> bool {
    let mut merged = false;
    for global in survey.plain_buffers() {
        merged |= [4, 2].into_iter().any(|lanes| {
            let buffer = Buffer::new(ir, survey, global, lanes);
            buffer.is_some_and(|it| ir.transaction(|ir| it.vectorize(ir).ok_or(())).is_ok())
        });
    }
    merged
}

/// A buffer as it would be with vectors for elements.
struct Buffer<'a> {
    survey: &'a Survey,
    global: &'a Global,
    lanes: u32,
    vector: Type,
    pointer_type: Type,
    /// The index of the first element after the whole vectors, if there is one.
    tail: Option<i64>,
}

/// Which vector an access is in: a sum of values, sorted, and a constant.
type Place = (SmallVec<[Term; 4]>, i64);

struct Access {
    place: Place,
    /// `None` for the whole vector.
    lane: Option<u32>,
}

type Accesses = HashMap<Op, Access>;

impl<'a> Buffer<'a> {
    fn new(ir: &Ir, survey: &'a Survey, global: &'a Global, lanes: u32) -> Option<Self> {
        let mut body = global.block_body(ir)?;
        let [member] = &mut body.members[..] else { return None };
        let &ArrayType { element, len, stride } = member.ty.get(ir)?;
        let bytes = element.bit_width(ir).filter(|_| types::is_scalar(ir, element))? / 8;
        let is_dense = member.offset == Some(0) && stride == Some(bytes);
        if !is_dense || len < lanes || bytes * lanes > 16 {
            return None;
        }
        let vector = ir.ty(VectorType::flat(lanes.into(), element));
        member.ty =
            ir.ty(ArrayType { element: vector, len: len / lanes, stride: Some(bytes * lanes) });
        let tail = (len % lanes != 0).then_some(len - len % lanes);
        if let Some(start) = tail {
            let ty = ir.ty(ArrayType { element, len: len % lanes, stride });
            let rest = Member { ty, offset: Some(start.checked_mul(bytes)?), ..member.clone() };
            body.members.push(rest);
        }
        let pointer_type = types::pointer(ir, ir.ty(StructType::literal(body)), StorageBuffer);
        Some(Self { survey, global, lanes, vector, pointer_type, tail: tail.map(i64::from) })
    }

    fn vectorize(&self, ir: &mut Ir) -> Option<()> {
        for counter in self.counters_to_unroll(ir)? {
            // Another access may have had the loop unrolled.
            if let Some(straight) = self.unrollable(ir, counter) {
                straight.unroll(ir, self.lanes.into());
            }
        }
        let mut accesses = Accesses::new();
        let mut groups = Groups::default();
        let mut lanes = Vec::new();
        for chain in Vec::from_iter(self.chains(ir)) {
            let (place, lane) = self.locate(ir, chain.get(ir)?)?;
            let is_in_tail = self.tail.is_some_and(|start| place.1 >= start);
            lanes.push((chain.get::<AccessChain>(ir)?, lane, is_in_tail));
            for op in chain.result(ir).users(ir) {
                if !is_in_tail {
                    groups.add((op.block(ir)?, op.is::<Store>(ir), place.clone()), op);
                }
                accesses.insert(op, Access { place: place.clone(), lane: Some(lane) });
            }
        }
        let mut merged = false;
        for mut group in groups.lists {
            group.sort_by(|&a, &b| b.is_before(ir, a).cmp(&a.is_before(ir, b)));
            merged |= self.merge(ir, &group, &mut accesses).is_some();
        }
        merged.then(|| self.retype(ir, &lanes))
    }

    fn chains(&self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.global.addresses(ir).flat_map(|address| address.users(ir))
    }

    /// The counters that leave a lane unknown. `None` if anything else does, or uses the buffer.
    fn counters_to_unroll(&self, ir: &Ir) -> Option<Vec<Value>> {
        let mut counters = Vec::new();
        for chain in self.chains(ir) {
            let [_, low] = self.split_index(ir, chain.get(ir)?)?;
            let is_plain = |op: Op| {
                plain_access(ir, op) == Some(chain.result(ir))
                    && op.attrs(ir).iter().flatten().all(|&attr| attr == non_private(ir))
            };
            if !chain.result(ir).users(ir).all(is_plain) {
                return None;
            }
            match low.terms[..] {
                [] => {}
                [(counter, 1)] => counters.push(self.unrollable(ir, counter).map(|_| counter)?),
                _ => return None,
            }
        }
        Some(counters)
    }

    fn unrollable(&self, ir: &Ir, counter: Value) -> Option<Straight> {
        counter.block(ir)?.parent(ir).filter(|owner| !owner.is_erased(ir))?;
        let straight = Straight::if_short(ir, Counter::with_value(ir, counter)?)?;
        let (first, trips) = straight.counts(ir)?;
        let lanes = i64::from(self.lanes);
        let pays = trips == lanes || trips >= LEAST_TRIPS;
        (first % lanes == 0 && trips % lanes == 0 && pays).then_some(straight)
    }

    /// An element's index as that of the first lane of its vector, and the rest.
    fn split_index(&self, ir: &Ir, chain: AccessChain) -> Option<[Linear; 2]> {
        let &[_, index] = chain.indices(ir) else { return None };
        let index =
            Linear::of(ir, index).filter(|it| self.tail.is_none() || it.terms.is_empty())?;
        Some(index.split(ir, self.lanes.ilog2()))
    }

    fn locate(&self, ir: &Ir, chain: AccessChain) -> Option<(Place, u32)> {
        let [mut high, low] = self.split_index(ir, chain)?;
        high.terms.sort_by_key(|term| term.0.index());
        low.terms.is_empty().then_some(((high.terms, high.constant), low.constant as u32))
    }

    /// Merges the loads, or the stores, that one block has for one vector.
    fn merge(&self, ir: &mut Ir, group: &[Op], accesses: &mut Accesses) -> Option<()> {
        let lane = |op: &Op| accesses[op].lane.expect("it is not merged yet");
        let touched = group.iter().fold(0u32, |lanes, op| lanes | 1 << lane(op)).count_ones();
        // A lane that the kernel doesn't use may be another invocation's to write.
        let is_whole = touched == self.lanes && group.len() == self.lanes as usize;
        let can_merge = match self.global.is_fixed {
            true => touched > 1,
            false => is_whole && self.can_gather(ir, group, accesses),
        };
        let (&first, &last) = group.first().zip(group.last()).filter(|_| can_merge)?;
        let merged = if first.is::<Load>(ir) {
            let pointer = self.vector_pointer(ir, first);
            let vector = Load::create(&mut ir.builder_before(first), pointer);
            for op in group {
                let whole = vector.value(ir);
                let lane = [lane(op) as i32];
                let value = CompositeExtract::at(&mut ir.builder_before(*op), whole, &lane);
                ir.replace_uses(op.result(ir), value);
            }
            *vector
        } else {
            let mut by_lane = SmallVec::<[Op; 4]>::from(group);
            by_lane.sort_by_key(lane);
            let values = Vec::from_iter(by_lane.iter().map(|op| op.operands(ir)[1]));
            let pointer = self.vector_pointer(ir, last);
            let b = &mut ir.builder_before(last);
            let vector = CompositeConstruct::build(b, &values, self.vector);
            *Store::create(b, pointer, vector)
        };
        if group.iter().any(|op| op.attrs(ir).iter().any(Option::is_some)) {
            let slot =
                if merged.is::<Load>(ir) { Load::MEMORY_ACCESS } else { Store::MEMORY_ACCESS };
            ir.set_attr(merged, slot, Some(non_private(ir)));
        }
        group.iter().for_each(|&op| ir.erase_op(op));
        accesses.insert(merged, Access { place: accesses[&first].place.clone(), lane: None });
        Some(())
    }

    /// Whether a group's loads can all happen at the first, or its stores all at the last.
    fn can_gather(&self, ir: &Ir, group: &[Op], accesses: &Accesses) -> bool {
        let are_stores = group[0].is::<Store>(ir);
        let following = std::iter::successors(Some(group[0]), |op| op.next(ir));
        let mut passed = 0;
        for op in following.take(MOST_APART) {
            if op == group[passed] {
                passed += 1;
                if passed == group.len() {
                    return true;
                }
                continue;
            }
            let moved = if are_stores { &group[..passed] } else { &group[passed..] };
            let is_harmless = match accesses.get(&op) {
                Some(_) if !are_stores && op.is::<Load>(ir) => true,
                Some(other) => moved.iter().all(|op| accesses[op].is_apart_from(other)),
                None if let Some(pointer) = plain_access(ir, op) => {
                    let may_overlap =
                        self.global.is_aliased && self.survey.may_be_aliased(ir, pointer);
                    !may_overlap || !are_stores && op.is::<Load>(ir)
                }
                None => {
                    let may_read = op.own_effects(ir) == Effects::Reads && self.global.is_aliased;
                    let is_conflict =
                        op.own_effects(ir) == Effects::Writes || are_stores && may_read;
                    op.regions(ir).is_empty() && !is_conflict
                }
            };
            if !is_harmless {
                break;
            }
        }
        false
    }

    /// The pointer to the vector around the element of an access, before that access.
    fn vector_pointer(&self, ir: &mut Ir, access: Op) -> Value {
        let chain = access.operands(ir)[0].defined_by::<AccessChain>(ir).expect("it was located");
        let base = chain.base(ir);
        let ty = types::pointer(ir, self.vector, StorageBuffer);
        let b = &mut ir.builder_before(access);
        let indices = self.vector_indices(b, chain);
        AccessChain::build(b, base, &indices, ty)
    }

    fn vector_indices(&self, b: &mut Builder, chain: AccessChain) -> [Value; 2] {
        let [member, index] = chain.indices(b).try_into().expect("it was located");
        let ty = index.ty(b);
        let bits = Constant::integer(b, ty, self.lanes.ilog2().into());
        [member, ShiftRightLogical::build(b, index, bits)]
    }

    /// Gives the buffer its new type, and the remaining pointers to elements their lanes.
    fn retype(&self, ir: &mut Ir, lanes: &[(AccessChain, u32, bool)]) {
        self.global.set_type(ir, self.pointer_type);
        for &(chain, lane, is_in_tail) in lanes {
            if !chain.is_used(ir) {
                ir.erase_op(*chain);
                continue;
            }
            let b = &mut ir.builder_before(*chain);
            let mut indices = match is_in_tail {
                true => vec![Constant::integer(b, Type::I32, 1)],
                false => self.vector_indices(b, chain).to_vec(),
            };
            indices.push(Constant::integer(b, Type::I32, lane.into()));
            ir.set_operand_group(*chain, 1, &indices);
        }
    }
}

/// What each access has in Vulkan's memory model. Any other flag is for one element.
fn non_private(ir: &Ir) -> Attr {
    MemoryAccess::NON_PRIVATE_POINTER.attr(ir)
}

/// Accesses by their block, whether they are stores, and their vector, in a fixed order.
#[derive(Default)]
struct Groups {
    positions: HashMap<(Block, bool, Place), usize>,
    lists: Vec<Vec<Op>>,
}

impl Groups {
    fn add(&mut self, key: (Block, bool, Place), op: Op) {
        let position = *self.positions.entry(key).or_insert(self.lists.len());
        self.lists.resize_with(self.lists.len().max(position + 1), Vec::new);
        self.lists[position].push(op);
    }
}

impl Access {
    fn is_apart_from(&self, other: &Self) -> bool {
        let other_lane = self.lane.zip(other.lane).is_some_and(|(own, other)| own != other);
        other_lane || self.place.0 == other.place.0 && self.place.1 != other.place.1
    }
}
