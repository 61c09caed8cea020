//! Reading and writing several elements at once.

use gyre_interpreter::{
    Assembler, Element, Format, Indices, Layout, Machine, Outcome, Points, Register, Registers,
    Semantics, Sink, View,
};
use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::{Ir, Op, Result, Value, ensure};

use super::{lane_at, shape};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define(|asm, op: Load| {
        let access = Access::of_box(asm, *op, op.memref(asm), op.indices(asm), op.result(asm))?;
        access.read(asm, None)
    });
    s.define(|asm, op: Store| {
        let access = Access::of_box(asm, *op, op.memref(asm), op.indices(asm), op.value(asm))?;
        access.write(asm, *op)
    });
    s.define(|asm, op: PartialLoad| {
        let access = Access::of_box(asm, *op, op.memref(asm), op.indices(asm), op.result(asm))?;
        let stride = if op.is::<ExpandLoad>(asm) { Stride::Packed } else { Stride::Fixed };
        access.masked(asm.lanes(op.mask(asm)), stride).read(asm, Some(op.fallback(asm)))
    });
    s.define(|asm, op: PartialStore| {
        let access = Access::of_box(asm, *op, op.memref(asm), op.indices(asm), op.value(asm))?;
        let stride = if op.is::<CompressStore>(asm) { Stride::Packed } else { Stride::Fixed };
        access.masked(asm.lanes(op.mask(asm)), stride).write(asm, *op)
    });
    s.define(|asm, op: Gather| {
        let access = Access::of_box(asm, *op, op.base(asm), op.indices(asm), op.result(asm))?;
        let stride = Stride::listed(asm, op.offsets(asm));
        let masks = masks_of(asm, *op, Some(op.mask(asm)));
        let access = masks.fold(access, |access, mask| access.masked(asm.lanes(mask), stride));
        access.read(asm, Some(op.fallback(asm)))
    });
    s.define(|asm, op: Scatter| {
        let access = Access::of_box(asm, *op, op.base(asm), op.indices(asm), op.value(asm))?;
        let stride = Stride::listed(asm, op.offsets(asm));
        access.masked(asm.lanes(op.mask(asm)), stride).write(asm, *op)
    });
    s.define(|asm, op: TransferRead| {
        let access = Access::of_box(asm, *op, op.base(asm), op.indices(asm), op.result(asm))?;
        let masks = masks_of(asm, *op, op.mask(asm));
        let access = access.along(asm, &op.permutation_map(asm), &op.in_bounds(asm), masks);
        access.read(asm, Some(op.padding(asm)))
    });
    s.define(|asm, op: TransferWrite| {
        let access = Access::of_box(asm, *op, op.base(asm), op.indices(asm), op.value(asm))?;
        let masks = masks_of(asm, *op, op.mask(asm));
        let access = access.along(asm, &op.permutation_map(asm), &op.in_bounds(asm), masks);
        access.write(asm, *op)
    });
    s.define(type_cast).define(mask).include::<Yield>();
}

/// The mask that an op has itself, and the one that it runs under.
fn masks_of(ir: &Ir, op: Op, own: Option<Value>) -> impl Iterator<Item = Value> + use<> {
    own.into_iter().chain(Mask::around(ir, op).map(|around| around.mask(ir)))
}

/// The op inside looks for the mask by itself.
fn mask(asm: &mut Assembler, op: Mask) -> Result {
    let ir = asm.ir();
    asm.region_yielding(op.body(ir), &Vec::from_iter(op.results(ir)))?;
    let Some(fallback) = op.fallback(ir) else { return Ok(()) };
    let conditions = spread(asm, op.mask(ir), &op.result_dims(ir), &shape(ir, fallback));
    let [result, fallback] = [op.result(ir), fallback].map(|value| asm.lanes(value));
    asm.step(move |m| {
        for (lane, &condition) in conditions.iter().enumerate() {
            let chosen = if m[condition].bits == 0 { fallback } else { result };
            m[result.at(lane)] = m[chosen.at(lane)].depending_on(m[condition]);
        }
        Ok(())
    });
    Ok(())
}

/// For each point of a box, its lane of a mask that runs along some of the box's dimensions.
fn spread(asm: &Assembler, mask: Value, dims: &[usize], sizes: &[i64]) -> Vec<Register> {
    let mask_sizes = shape(asm, mask);
    let lanes = asm.lanes(mask);
    let lane = |at: Indices| lanes.at(lane_at(&mask_sizes, dims.iter().map(|&dim| at[dim])));
    Points::of(sizes).map(lane).collect()
}

fn type_cast(asm: &mut Assembler, op: TypeCast) -> Result {
    let ir = asm.ir();
    let layout_of = |memref: Value| {
        Layout::of_type(ir, memref.ty(ir), &[], &[]).expect("it is static and dense")
    };
    let elements = [op.memref(ir), op.result(ir)].map(|memref| asm.element(memref));
    let [from, to] = elements.map(Element::row_lanes);
    let keeps_places = from == to || from.is_power_of_two() && to.is_power_of_two();
    ensure!(ir, op, keeps_places, "can't be interpreted, since it would move the padding of rows");
    let [input, result] = [op.memref(ir), op.result(ir)].map(|memref| asm.view(memref));
    let element = asm.element(op.result(ir));
    let layout = layout_of(op.result(ir));
    asm.step(move |m| {
        let input = m.view(input);
        let is_narrower = input.element().number_bits() != element.number_bits();
        let element = if is_narrower { element.on_device() } else { element };
        m.set_view(result, input.reinterpreted(0, element, layout.clone()));
        Ok(())
    });
    Ok(())
}

/// How the elements of an access follow each other.
#[derive(Clone, Copy)]
enum Stride {
    /// Each has the place that its position in the vector gives it.
    Fixed,
    /// Those that the mask chooses are consecutive.
    Packed,
    /// Each has its own offset along the last dimension.
    Listed(Registers, Format),
}

impl Stride {
    fn listed(asm: &Assembler, offsets: Value) -> Self {
        Self::Listed(asm.lanes(offsets), asm.format(offsets))
    }
}

/// The elements that an op touches, in the order of the vector's lanes.
struct Access {
    array: Value,
    corner: Vec<Register>,
    vector: Registers,
    /// The shape of the vector, without that of an element that is a vector too.
    sizes: Indices,
    /// For each of those dimensions, the one of the array that it runs along.
    dims: Vec<Option<usize>>,
    /// The dimensions of the array in which an element outside is left out.
    clipped: Vec<usize>,
    /// For each mask, what says whether each element is touched.
    masks: Vec<Vec<Register>>,
    stride: Stride,
}

impl Access {
    /// A vector that lies along the last dimensions.
    fn of_box(asm: &Assembler, op: Op, array: Value, at: &[Value], vector: Value) -> Result<Self> {
        let element = array.ty(asm).element(asm).expect("it is a memref or a tensor");
        let (mut sizes, inner) = (shape(asm, vector), element.shape(asm).unwrap_or_default());
        sizes.truncate(sizes.len().saturating_sub(inner.len()));
        let lanes = sizes.iter().product::<i64>() as usize * asm.element(array).lanes();
        let has_whole_elements =
            asm.format(vector) == asm.element(array).format() && lanes == asm.lanes(vector).len();
        ensure!(asm, op, has_whole_elements, "can't be interpreted with lanes of another type");
        Ok(Self {
            array,
            corner: asm.scalars(at),
            vector: asm.lanes(vector),
            dims: (0..sizes.len()).map(|dim| (at.len() + dim).checked_sub(sizes.len())).collect(),
            sizes,
            clipped: Vec::new(),
            masks: Vec::new(),
            stride: Stride::Fixed,
        })
    }

    fn masked(mut self, mask: Registers, stride: Stride) -> Self {
        self.masks.push(mask.iter().collect());
        Self { stride, ..self }
    }

    /// The mask of a transfer has the dimensions that aren't repeated, in the order of memory.
    fn along(
        mut self,
        asm: &Assembler,
        map: &AffineMap,
        in_bounds: &[bool],
        masks: impl Iterator<Item = Value>,
    ) -> Self {
        let dim_of = |result: &AffineExpr| match *result {
            AffineExpr::Dim(dim) => Some(dim as usize),
            _ => None,
        };
        self.dims = map.results.iter().map(dim_of).collect();
        let may_leave = self.dims.iter().zip(in_bounds).filter(|(_, stays)| !**stays);
        self.clipped = may_leave.filter_map(|(dim, _)| *dim).collect();
        let order = dims_in_memory_order(map);
        self.masks = masks.map(|mask| spread(asm, mask, &order, &self.sizes)).collect();
        self
    }

    /// Visits the lanes of each element, with its indices unless it is left out.
    fn visit(
        &self,
        m: &mut Machine,
        array: &View,
        mut visit: impl FnMut(&mut Machine, usize, Option<&[i64]>) -> Outcome,
    ) -> Outcome {
        let corner = m.indices(&self.corner, Sink::Address)?;
        for &dim in &self.clipped {
            m.whole_index(self.corner[dim], Sink::Address)?;
        }
        let mut chosen = 0;
        for (number, point) in Points::of(&self.sizes).enumerate() {
            let mut is_on = true;
            for mask in &self.masks {
                is_on &= m.defined(mask[number], Sink::Address)? != 0;
            }
            if !is_on {
                visit(m, number, None)?;
                continue;
            }
            let mut indices = corner.clone();
            let mut advance = |dim: Option<usize>, step: i64| {
                dim.inspect(|&dim| indices[dim] = indices[dim].saturating_add(step));
            };
            let last = corner.len().checked_sub(1);
            match self.stride {
                Stride::Fixed => {
                    self.dims.iter().zip(point).for_each(|(&dim, at)| advance(dim, at))
                }
                Stride::Packed => advance(last, chosen),
                Stride::Listed(offsets, format) => {
                    let offset = m.defined(offsets.at(number), Sink::Address)?;
                    advance(last, format.scalar(offset).int().signed());
                }
            }
            chosen += 1;
            let is_inside = |&dim: &usize| (0..array.sizes()[dim]).contains(&indices[dim]);
            visit(m, number, self.clipped.iter().all(is_inside).then_some(&indices))?;
        }
        Ok(())
    }

    /// `fallback` is a whole vector, or one element.
    fn read(self, asm: &mut Assembler, fallback: Option<Value>) -> Result {
        let (array, lanes) = (asm.view(self.array), asm.element(self.array).lanes());
        let fallback = fallback.map_or(self.vector, |value| asm.lanes(value));
        asm.step(move |m| {
            let array = m.view(array);
            self.visit(m, &array, |m, number, indices| {
                let to = self.vector.chunk(number, lanes);
                let Some(indices) = indices else {
                    let from = fallback.chunk(number % (fallback.len() / lanes), lanes);
                    from.iter().zip(to.iter()).for_each(|(from, to)| m[to] = m[from]);
                    return Ok(());
                };
                m.load(&array, indices, to)
            })
        });
        Ok(())
    }

    /// An op with a result writes a copy of its tensor.
    fn write(self, asm: &mut Assembler, op: Op) -> Result {
        let copy = op.results(asm).next().inspect(|&copy| asm.copy_tensor(self.array, copy));
        let (array, lanes) =
            (asm.view(copy.unwrap_or(self.array)), asm.element(self.array).lanes());
        asm.step(move |m| {
            let array = m.view(array);
            self.visit(m, &array, |m, number, indices| match indices {
                Some(indices) => m.store(&array, indices, self.vector.chunk(number, lanes)),
                None => Ok(()),
            })
        });
        Ok(())
    }
}
