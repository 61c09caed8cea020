//! Ops that give another view of the memory of an operand.

use crate::def::{OpDef, OpKind};
use crate::ir::{Ir, Op, Value};

/// How a view differs from its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewKind {
    /// Only in its type: the same indices lead to the same element.
    Cast,
    /// In its offset, sizes or strides. The offset counts from the same start as the source's, so
    /// a static type says where each element is.
    Layout,
    /// In any way, such as in the type of its elements.
    Opaque,
}

/// A value that refers to the memory of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The operand whose memory it is.
    pub source: Value,
    /// The op's first result.
    pub result: Value,
    /// How the two differ.
    pub kind: ViewKind,
}

impl OpDef {
    /// Says that the op's first result is a view of an operand, and that the op changes nothing.
    ///
    /// # Panics
    /// If the op has no such operand. In a declaration, that is a compile error.
    pub const fn view_of(mut self, source: &str, kind: ViewKind) -> Self {
        self.view = Some((self.operand_group(source) as u8, kind));
        self
    }
}

impl OpKind {
    /// Whether such an op gives a [view](Op::view).
    pub fn is_view(self) -> bool {
        self.def().view.is_some()
    }
}

impl Op {
    /// The view that the op [declares](OpDef::view_of).
    pub fn view(self, ir: &Ir) -> Option<View> {
        let (group, kind) = self.kind(ir).def().view?;
        let source = *self.operand_group(ir, group.into()).first()?;
        Some(View { source, result: self.results(ir).next()?, kind })
    }
}
