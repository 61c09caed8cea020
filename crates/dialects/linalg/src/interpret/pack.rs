//! Packing and unpacking, element by element.

use gyre_interpreter::{
    Assembler, Indices, Machine, MistakeKind, Outcome, Points, Register, Sink, View,
};
use gyre_ir_core::Result;
use gyre_ir_core::types::Extent;
use gyre_shapes::interpret::registers;

use super::{static_shape, targets};
use crate::{Pack, Tiling, Unpack};

pub(super) fn pack(asm: &mut Assembler, op: Pack) -> Result {
    let result = targets(asm, *op)[0];
    let (plain, packed) = (asm.view(op.input(asm)), asm.view(result));
    let padding = op.padding(asm).map(|padding| asm.lanes(padding));
    let tiles = Tiles::new(asm, op.tiling(asm));
    asm.step(move |m| {
        let (plain, packed) = (m.view(plain), m.view(packed));
        tiles.for_each(m, &plain, &packed, |m, from, to| match (from, padding) {
            (Some(from), _) => m.copy_element(&plain, from, &packed, to),
            (None, Some(padding)) => m.store(&packed, to, padding),
            (None, None) => {
                let message = format_args!("needs padding for the shape {:?}", plain.sizes());
                Err(m.mistake(MistakeKind::OutOfBounds, message))
            }
        })
    });
    Ok(())
}

pub(super) fn unpack(asm: &mut Assembler, op: Unpack) -> Result {
    let result = targets(asm, *op)[0];
    let (packed, plain) = (asm.view(op.input(asm)), asm.view(result));
    let tiles = Tiles::new(asm, op.tiling(asm));
    asm.step(move |m| {
        let (plain, packed) = (m.view(plain), m.view(packed));
        tiles.for_each(m, &plain, &packed, |m, to, from| {
            to.map_or(Ok(()), |to| m.copy_element(&packed, from, &plain, to))
        })
    });
    Ok(())
}

struct Tiles {
    tiling: Tiling,
    sizes: Vec<Register>,
}

impl Tiles {
    fn new(asm: &mut Assembler, tiling: Tiling) -> Self {
        Self { sizes: registers(asm, &tiling.tiles), tiling }
    }

    /// Visits each element of the packed tensor: with its indices in the plain one unless it is
    /// padding, and with its own.
    fn for_each(
        &self,
        m: &mut Machine,
        plain: &View,
        packed: &View,
        visit: impl Fn(&mut Machine, Option<&[i64]>, &[i64]) -> Outcome,
    ) -> Outcome {
        let tiles = m.indices(&self.sizes, Sink::Size)?;
        self.check_shapes(m, plain.sizes(), packed.sizes(), &tiles)?;
        let mut in_plain = Indices::from(plain.sizes());
        for in_packed in Points::of(packed.sizes()) {
            let (outer, inner) = in_packed.split_at(in_plain.len());
            for (&dim, &index) in self.tiling.outer_order.iter().zip(outer) {
                in_plain[dim] = index;
            }
            for ((&dim, tile), index) in self.tiling.tiled_dims.iter().zip(&tiles).zip(inner) {
                in_plain[dim] = in_plain[dim] * tile + index;
            }
            let is_inside = in_plain.iter().zip(plain.sizes()).all(|(index, size)| index < size);
            visit(m, is_inside.then_some(&in_plain), &in_packed)?;
        }
        Ok(())
    }

    fn check_shapes(&self, m: &Machine, plain: &[i64], packed: &[i64], tiles: &[i64]) -> Outcome {
        if let Some(size) = tiles.iter().find(|&&size| size <= 0) {
            let message = format_args!("has the tile size {size}");
            return Err(m.mistake(MistakeKind::UndefinedBehavior, message));
        }
        let wanted = self.tiling.packed_shape(&static_shape(plain), &static_shape(tiles));
        let wanted = Vec::from_iter(wanted.into_iter().filter_map(Extent::as_static));
        if wanted != packed {
            let message = format_args!("needs the packed shape {wanted:?}, not {packed:?}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        Ok(())
    }
}
