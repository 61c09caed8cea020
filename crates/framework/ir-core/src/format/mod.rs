//! The format language, which describes an op's custom syntax once for parsing and printing.
//!
//! A format is the syntax as it is printed after the op's name, spaces included, with:
//!
//! | element | stands for |
//! |---|---|
//! | `$name` | operands, an attribute's [short form], regions, or successors with arguments |
//! | `type($name)` | the types of a group of operands or results |
//! | `type(operands)`, `type(results)` | the types of all groups |
//! | `signature($a, $b)` | two such lists as a function type; `operands` and `results` work too |
//! | `[$values + $extents]` | `[1, %a]`: [`Extents`], with an operand for each dynamic one |
//! | `attr-dict` | `{...}` with the attributes that appear nowhere else, if there are any |
//! | `attr-dict-with-keyword` | the same after `attributes` |
//! | `( ... )?` | an optional group |
//! | anything else | that keyword or punctuation |
//!
//! A format that starts with a bracket follows the name directly, unless a space precedes it.
//! An optional group is printed if the first field in it is not empty, and parsed if its first
//! element is next. An element that prints nothing also drops the space before it. A type that
//! the format doesn't spell must follow from the op's declaration.
//!
//! [short form]: crate::attrs::AttrCodec
//! [`Extents`]: crate::attrs::Extents
//!
//! ```text
//! $memref[$indices] attr-dict : type($memref)
//! $lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs)
//! attr-dict ($values : type($values))?
//! ```
//!
//! A wrong format is a compile error. This one "lacks the type of 'input'":
//!
//! ```compile_fail,E0080
//! # use gyre_ir_core::types::constraints::ANY;
//! gyre_ir_core::ops! {
//!     /// Shows a value.
//!     Show = "toy.show"(input: ANY) .format("$input attr-dict");
//! }
//! ```

mod compile;
mod parse;
mod print;
pub(crate) mod text;

pub(crate) use self::compile::Compiled;
pub(crate) use self::parse::Fields;
use crate::def::{Field, OpKind, Slot};

/// The operands or results whose types an element spells.
#[derive(Clone, Copy, Debug)]
enum Typed {
    Group(Field),
    AllOperands,
    AllResults,
}

#[derive(Clone, Copy, Debug)]
enum Element {
    Keyword(&'static str),
    Punctuation(&'static str),
    Operands(usize),
    Attr(Slot),
    Mixed(usize, Slot),
    Regions(usize),
    Successors(usize),
    Types(Typed),
    Signature(Typed, Typed),
    AttrDict,
    AttrDictWithKeyword,
    /// The next `length` steps are optional, and the one at `anchor` among them decides.
    Optional {
        length: usize,
        anchor: usize,
        /// How many empty regions the op has in their place.
        regions: usize,
    },
}

#[derive(Clone, Copy, Debug)]
struct Step {
    element: Element,
    space_before: bool,
}

/// A compiled format.
#[derive(Debug)]
pub(crate) struct Format {
    steps: Vec<Step>,
    /// The attributes that `attr-dict` leaves out.
    shown: Vec<Slot>,
}

impl Format {
    /// The format of an op, which has this text. It is compiled on first use, since steps for all
    /// ops in the executable would slow its start.
    #[inline]
    pub(crate) fn of(kind: OpKind, text: &'static str) -> &'static Self {
        kind.0.compiled_format.get_or_init(|| Box::new(Self::new(kind, text)))
    }

    fn new(kind: OpKind, text: &'static str) -> Self {
        let steps = Compiled::new(kind.name(), kind.signature(), text).steps().to_vec();
        let shown_slot = |step: &Step| match step.element {
            Element::Attr(slot) | Element::Mixed(_, slot) => Some(slot),
            _ => None,
        };
        Self { shown: steps.iter().filter_map(shown_slot).collect(), steps }
    }
}
