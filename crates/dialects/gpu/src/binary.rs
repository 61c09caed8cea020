//! Modules that have been compiled.

use gyre_ir_core::attrs::{AttrKind, DialectAttr, SymbolName};
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Attr, Ir, Result, ensure, ops};

use crate::Targets;

ops! {
    /// Stands in the place of a [`Module`](crate::Module), with an [`Object`] for each target.
    Binary = "gpu.binary"()
        attrs(
            sym_name: SymbolName,
            offloading_handler as "offloadingHandler": Option<Attr>,
            objects: Targets,
        )
        .symbol().verify(verify).format("$sym_name (<$offloading_handler>)? attr-dict $objects");
}

fn verify(ir: &Ir, op: Binary) -> Result {
    let are_objects = op.objects(ir).iter().all(|object| object.is::<Object>(ir));
    ensure!(ir, op, are_objects, "needs a list of #gpu.object");
    Ok(())
}

/// `#gpu.object<target, "bytes">`: the code for one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// What it was compiled for.
    pub target: Attr,
    /// A string with the code.
    pub code: Attr,
}

impl Object {
    pub(crate) fn parse(parser: &mut Parser) -> Result<Attr> {
        let cx = parser.context();
        parser.enclosed("<", ">", |parser| {
            let target = parser.attr()?;
            parser.expect(",")?;
            let (start, code) = (parser.offset(), parser.attr()?);
            match code.as_str(cx).is_some() || matches!(code.kind(cx), AttrKind::Bytes(_)) {
                true => Ok(cx.attr(Self { target, code })),
                false => Err(parser.error_at(start, "expected a string")),
            }
        })
    }
}

impl DialectAttr for Object {
    fn print(&self, printer: &mut Printer) {
        printer.delimited("#gpu.object<", ">", [self.target, self.code], Printer::attr);
    }
}
