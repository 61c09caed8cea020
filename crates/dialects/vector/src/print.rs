//! Showing values on the host.

use gyre_ir_core::types::VectorType;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::{Ir, Name, Result, ensure, enum_attr, ops};

enum_attr! {
    /// What a [`Print`] writes after its value.
    pub enum Punctuation("vector.punctuation", Angled) {
        None = 0 => "no_punctuation",
        Newline = 1 => "newline",
        Comma = 2 => "comma",
        Open = 3 => "open",
        Close = 4 => "close",
    }
}

const PRINTABLE: Constraint = Constraint::new("a number or a vector", |cx, ty| {
    ty.is::<VectorType>(cx) || ty.constant_width(cx).is_some()
});

ops! {
    /// Writes a value or a text to the standard output.
    Print = "vector.print"(value?: PRINTABLE)
        attrs(
            punctuation: Punctuation = Punctuation::Newline,
            text as "stringLiteral": Option<Name>,
        )
        .verify(verify)
        .format("($value : type($value))? (str $text)? (punctuation <$punctuation>)? attr-dict");
}

fn verify(ir: &Ir, op: Print) -> Result {
    let has_more = op.value(ir).is_some() || op.punctuation(ir) != Punctuation::Newline;
    ensure!(ir, op, op.text(ir).is_none() || !has_more, "writes a text on its own");
    Ok(())
}
