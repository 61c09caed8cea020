//! The dialect's attributes.

use std::marker::PhantomData;

use gyre_ir_core::attrs::{AttrCodec, DenseArray, NamedAttr};
use gyre_ir_core::def::AttrSite;
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Attr, Context, Ir, Op, Result, attr_codec, builtin, ensure, enum_attr};

/// The unit attribute on a builtin module whose functions launch the kernels in its
/// [`Module`](crate::Module)s.
pub const CONTAINER_MODULE: &str = "gpu.container_module";

enum_attr! {
    /// Who shares the memory of a memref.
    pub enum AddressSpace("gpu.address_space", Angled) {
        /// The whole device:
        Global = 1 => "global",
        /// The threads of one block:
        Workgroup = 2 => "workgroup",
        /// One thread:
        Private = 3 => "private",
    }
}

enum_attr! {
    /// An axis of the grid, and of each block in it.
    pub enum Dimension("gpu.dim", Spaced) {
        X = 0 => "x",
        Y = 1 => "y",
        Z = 2 => "z",
    }
}

/// A size along each [`Dimension`], as `array<i32: 8, 8, 1>`.
#[derive(Debug)]
pub struct Sizes;

attr_codec! {
    Sizes => [u32; 3], "an array<i32> of three sizes",
    decode: |cx, attr| {
        let sizes: [i32; 3] = DenseArray::<i32>::decode(cx, attr)?.try_into().ok()?;
        Some(sizes.map(i32::cast_unsigned))
    },
    encode: |cx, sizes| DenseArray::<i32>::encode(cx, sizes.map(u32::cast_signed).into()),
}

/// A keyword that MLIR prints with a second space before it, as in `gpu.thread_id  x`.
#[derive(Debug)]
pub struct Padded<E>(PhantomData<E>);

impl<E: AttrCodec> AttrCodec for Padded<E> {
    type Value = E::Value;
    const DESCRIPTION: &'static str = E::DESCRIPTION;

    fn decode(cx: &Context, attr: Attr) -> Option<E::Value> {
        E::decode(cx, attr)
    }

    fn encode(cx: &Context, value: E::Value) -> Attr {
        E::encode(cx, value)
    }

    fn parse(parser: &mut Parser) -> Result<Attr> {
        E::parse(parser)
    }

    fn print(printer: &mut Printer, attr: Attr) {
        printer.text(" ");
        E::print(printer, attr);
    }
}

pub(crate) const KNOWN_BLOCK_SIZE: &str = "gpu.known_block_size";
pub(crate) const KNOWN_GRID_SIZE: &str = "gpu.known_grid_size";

pub(crate) fn verify(ir: &Ir, op: Op, _: AttrSite, attr: NamedAttr) -> Result {
    match attr.name.as_str(ir) {
        CONTAINER_MODULE if attr.value == Attr::UNIT => {
            let is_module = op.is::<builtin::Module>(ir);
            ensure!(ir, op, is_module, "can't have '{CONTAINER_MODULE}', which is for a module");
        }
        name @ (KNOWN_BLOCK_SIZE | KNOWN_GRID_SIZE | "gpu.known_cluster_size") => {
            let fits = Sizes::decode(ir, attr.value).is_some();
            ensure!(ir, op, fits, "needs {} for '{name}'", Sizes::DESCRIPTION);
        }
        _ => {}
    }
    Ok(())
}
