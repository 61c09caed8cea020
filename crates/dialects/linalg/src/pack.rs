//! Cutting a tensor into tiles, and putting it together again.

use gyre_ir_core::attrs::{DenseArray, Extents};
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::types::constraints::{ANY, TENSOR};
use gyre_ir_core::types::{Extent, Shape};
use gyre_ir_core::{Ir, Op, Result, Type, Value, ensure, ops};
use gyre_shapes::{Mixed, distinct_dims, may_all_agree, shape_of};

ops! {
    /// The input, cut into tiles as its [`Tiling`] says. `padding` fills the tiles at the ends.
    Pack = "linalg.pack"(input: TENSOR, dest: TENSOR, padding?: ANY, tiles = [Type::INDEX])
        -> (result = dest)
        attrs(
            outer_order as "outer_dims_perm": DenseArray<i64> = Vec::new(),
            tiled_dims as "inner_dims_pos": DenseArray<i64>,
            static_tiles as "static_inner_tiles": Extents,
        )
        .destination("dest").name_results(mnemonic_as_name).verify(verify_pack)
        .format("$input (padding_value($padding : type($padding)))? \
            (outer_dims_perm = $outer_order)? inner_dims_pos = $tiled_dims \
            inner_tiles = [$tiles + $static_tiles] into $dest attr-dict \
            : type($input) -> type($dest)");

    /// Undoes a [`Pack`]. What lies beyond the shape of `dest` is dropped.
    Unpack = "linalg.unpack"(input: TENSOR, dest: TENSOR, tiles = [Type::INDEX]) -> (result = dest)
        attrs(
            outer_order as "outer_dims_perm": DenseArray<i64> = Vec::new(),
            tiled_dims as "inner_dims_pos": DenseArray<i64>,
            static_tiles as "static_inner_tiles": Extents,
        )
        .destination("dest").name_results(mnemonic_as_name).verify(verify_unpack)
        .format("$input (outer_dims_perm = $outer_order)? inner_dims_pos = $tiled_dims \
            inner_tiles = [$tiles + $static_tiles] into $dest attr-dict \
            : type($input) -> type($dest)");
}

/// How the dimensions of a packed tensor relate to those of the plain one.
///
/// The packed tensor has an outer dimension for each plain one, and then an inner one for each
/// tile size. Along a tiled dimension, the plain index is `outer * size + inner`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// For each outer dimension, the plain one that it runs along.
    pub outer_order: Vec<usize>,
    /// For each inner dimension, the plain one that it runs along.
    pub tiled_dims: Vec<usize>,
    /// The size of each inner dimension.
    pub tiles: Vec<Mixed>,
}

impl Tiling {
    /// What an op's attributes say, unless they are invalid for a plain tensor.
    fn new(ir: &Ir, plain: Value, order: &[i64], dims: &[i64], tiles: Vec<Mixed>) -> Option<Self> {
        let rank = shape_of(ir, plain).len();
        let outer_order =
            if order.is_empty() { (0..rank).collect() } else { distinct_dims(order, rank)? };
        let tiled_dims = distinct_dims(dims, rank)?;
        let is_complete = outer_order.len() == rank && tiled_dims.len() == tiles.len();
        is_complete.then_some(Self { outer_order, tiled_dims, tiles })
    }

    /// The shape of the packed tensor, for a plain shape and positive tile sizes.
    pub fn packed_shape(&self, plain: &[Extent], tiles: &[Extent]) -> Shape {
        let mut counts = Shape::from(plain);
        for (&dim, &tile) in self.tiled_dims.iter().zip(tiles) {
            counts[dim] = match (plain[dim], tile) {
                (Extent::Static(size), Extent::Static(tile)) => {
                    Extent::Static(size / tile + i64::from(size % tile != 0))
                }
                _ => Extent::Dynamic,
            };
        }
        self.outer_order.iter().map(|&dim| counts[dim]).chain(tiles.iter().copied()).collect()
    }

    /// A dimension of a plain shape that is known to end within a tile.
    pub fn ragged_dim(&self, plain: &[Extent], tiles: &[Extent]) -> Option<usize> {
        let mut tiled = self.tiled_dims.iter().zip(tiles);
        let ragged = tiled.find(|&(&dim, tile)| {
            plain[dim]
                .as_static()
                .zip(tile.as_static())
                .is_some_and(|(size, tile)| size % tile != 0)
        });
        ragged.map(|(&dim, _)| dim)
    }
}

impl Pack {
    fn checked_tiling(self, ir: &Ir) -> Option<Tiling> {
        let tiles = Mixed::join(&self.static_tiles(ir), self.tiles(ir));
        Tiling::new(ir, self.input(ir), &self.outer_order(ir), &self.tiled_dims(ir), tiles)
    }

    /// How the result relates to the input.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn tiling(self, ir: &Ir) -> Tiling {
        self.checked_tiling(ir).expect("the op is valid")
    }
}

impl Unpack {
    fn checked_tiling(self, ir: &Ir) -> Option<Tiling> {
        let tiles = Mixed::join(&self.static_tiles(ir), self.tiles(ir));
        Tiling::new(ir, self.dest(ir), &self.outer_order(ir), &self.tiled_dims(ir), tiles)
    }

    /// How the input relates to the result.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn tiling(self, ir: &Ir) -> Tiling {
        self.checked_tiling(ir).expect("the op is valid")
    }
}

fn verify_tiling(
    ir: &Ir,
    op: Op,
    tiling: Option<Tiling>,
    plain: Value,
    packed: Value,
) -> Result<Tiling> {
    let Some(tiling) = tiling else {
        let message = "needs a tile size for each of some distinct dimensions, and an order of all";
        return Err(op.error(ir, message));
    };
    let (tiles, _) = Mixed::split(&tiling.tiles);
    let has_empty_tile = tiles.iter().any(|tile| matches!(tile, Extent::Static(..=0)));
    ensure!(ir, op, !has_empty_tile, "needs positive tile sizes");
    let wanted = tiling.packed_shape(&shape_of(ir, plain), &tiles);
    let fits = may_all_agree(&wanted, &shape_of(ir, packed));
    ensure!(ir, op, fits, "needs a packed tensor with just the tiles that cover the plain one");
    let is_alike = plain.ty(ir).scalar(ir) == packed.ty(ir).scalar(ir);
    ensure!(ir, op, is_alike, "needs one element type on both sides");
    Ok(tiling)
}

fn verify_pack(ir: &Ir, op: Pack) -> Result {
    let (input, tiles) = (op.input(ir), op.static_tiles(ir));
    Mixed::verify(ir, *op, "tile sizes", &tiles, op.tiles(ir))?;
    let tiling = verify_tiling(ir, *op, op.checked_tiling(ir), input, op.dest(ir))?;
    if let Some(padding) = op.padding(ir) {
        let element = input.ty(ir).scalar(ir);
        ensure!(ir, op, padding.ty(ir) == element, "needs padding of {}", element.display(ir));
    } else if let Some(dim) = tiling.ragged_dim(&shape_of(ir, input), &tiles) {
        return Err(op.error(ir, format_args!("needs padding for the tiles of dimension {dim}")));
    }
    Ok(())
}

fn verify_unpack(ir: &Ir, op: Unpack) -> Result {
    Mixed::verify(ir, *op, "tile sizes", &op.static_tiles(ir), op.tiles(ir))?;
    verify_tiling(ir, *op, op.checked_tiling(ir), op.dest(ir), op.input(ir)).map(drop)
}
