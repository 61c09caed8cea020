//! The builtin dialect.

use crate::attrs::{Attr, SymbolName};
use crate::context::Name;
use crate::def::{Dialect, Registry};
use crate::diagnostic::Result;
use crate::ir::{Block, Builder, InsertPoint, Ir};
use crate::location::Loc;
use crate::types::constraints::ANY;
use crate::{ensure, ops};

ops! {
    /// A container of ops, and the usual top of a program.
    Module = "builtin.module"()
        attrs(sym_name: Option<SymbolName>, sym_visibility: Option<Name>)
        regions(body)
        .isolated().symbol().symbol_table().graph_regions().no_terminator().no_region_args()
        .splittable().default_dialect("builtin")
        .format("($sym_name)? attr-dict-with-keyword $body")
        .verify(verify_module);

    /// Stands for a conversion between types that is yet to be made, or to cancel out.
    UnrealizedCast = "builtin.unrealized_conversion_cast"(inputs: [ANY]) -> (outputs: [ANY])
        .pure()
        .format("($inputs : type($inputs))? to type($outputs) attr-dict")
        .verify(verify_cast);

    /// Holds an op that no registered dialect defines. Nothing is known about what it does.
    Unregistered = "builtin.<unregistered>"(inputs: [ANY]) -> (outputs: [ANY])
        attrs(op_name as "<name>": Name, properties as "<properties>": Option<Attr>)
        regions([bodies])
        successors([targets])
        .convergent();
}

/// The builtin dialect, which every registry has.
pub static DIALECT: Dialect = Dialect::new("builtin", &[OPS.split_at(OPS.len() - 1).0]);

pub(crate) fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
}

impl Module {
    /// Creates a module with an empty block, in no other op.
    pub fn create_top(ir: &mut Ir, loc: Loc) -> Self {
        Self::create_with_block(&mut ir.builder(InsertPoint::Detached, loc))
    }

    /// Creates a module with an empty block.
    pub fn create_with_block(builder: &mut Builder) -> Self {
        let module = Self::create(builder);
        let body = module.body(builder);
        builder.append_block(body, &[]);
        module
    }

    /// The block that holds the module's ops.
    ///
    /// # Panics
    /// If the module has no block, which the verifier refuses.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a module has a block")
    }
}

fn verify_module(ir: &Ir, module: Module) -> Result {
    for attr in module.discardable_attrs(ir) {
        let name = attr.name.as_str(ir);
        ensure!(
            ir,
            module,
            name.contains('.'),
            "has the attribute '{name}', which names no dialect"
        );
    }
    Ok(())
}

fn verify_cast(ir: &Ir, cast: UnrealizedCast) -> Result {
    ensure!(ir, cast, !cast.outputs(ir).is_empty(), "needs at least one result");
    Ok(())
}
