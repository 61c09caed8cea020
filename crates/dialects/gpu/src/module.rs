//! The container of kernels.

use gyre_ir_core::analysis::Exports;
use gyre_ir_core::attrs::AttrKind::{Dialect, Opaque};
use gyre_ir_core::attrs::{ArrayOf, SymbolName};
use gyre_ir_core::{Attr, Block, Ir, attr_codec, ops};

use crate::host_code::DeviceModule;

ops! {
    /// Kernels and what they use, to be compiled for a device together.
    Module = "gpu.module"()
        attrs(
            sym_name: SymbolName,
            targets: Option<Targets>,
            offloading_handler as "offloadingHandler": Option<Attr>,
        )
        regions(body)
        .isolated().symbol().symbol_table().graph_regions().no_terminator().no_region_args()
        .implements(&KERNELS).implements(&DeviceModule)
        .format("$sym_name (<$offloading_handler>)? ($targets)? attr-dict-with-keyword $body");
}

static KERNELS: Exports = Exports(|ir, member| member.attr_named(ir, crate::KERNEL_MARK).is_some());

impl Module {
    /// The block that holds the module's ops.
    ///
    /// # Panics
    /// If the op has no block yet.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a module has a block")
    }
}

/// The devices that a [`Module`] is meant for.
#[derive(Debug)]
pub struct Targets;

attr_codec! {
    Targets => Vec<Attr>, "an array of at least one target",
    decode: |cx, attr| {
        let is_target = |it: &Attr| matches!(it.kind(cx), Dialect(_) | Opaque(_));
        ArrayOf::<Attr>::decode(cx, attr).filter(|all| !all.is_empty() && all.iter().all(is_target))
    },
    encode: ArrayOf::<Attr>::encode,
    parse: |parser| parser.delimited("[", "]", |parser| parser.attr()),
    print: |printer, all| printer.delimited("[", "]", all, |printer, one| printer.attr(one)),
}
