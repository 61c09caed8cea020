//! What a function takes and gives, and the errors that name an argument.

use std::borrow::Cow;
use std::fmt::Display;

use gyre_compiler::reflection::{Argument, Element, Number};
use gyre_ir_core::{Context, Function, Ir, Type, Value};

use super::{Dtype, ItemType};
use crate::wording::counted;
use crate::{Error, element_type, written_arguments};

/// The arguments and the results of a function, which are all numbers or arrays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature {
    /// The arguments, in which `index` has the host's 64 bits. Each has an element.
    pub arguments: Vec<Argument>,
    /// For each, whether it is a memref that the function may write.
    pub is_written: Vec<bool>,
    /// The results.
    pub results: Vec<ItemType>,
}

impl Signature {
    /// That of a function with a body.
    ///
    /// # Errors
    /// If it takes or gives something else than numbers and arrays.
    pub fn of(ir: &Ir, function: Function) -> Result<Self, Error> {
        let refusal = |verb: &str, ty: Type| {
            let ty = ty.display(ir);
            function
                .error(ir, format_args!("{verb} {ty}, which can't be passed"))
                .note("numbers of 1 to 64 bits can, and so can arrays of them that have a rank")
        };
        let types = function.signature(ir);
        let parameters = function.entry(ir).map_or(&[][..], |entry| entry.args(ir));
        let mut arguments = Vec::new();
        for (&parameter, &ty) in parameters.iter().zip(&types.inputs) {
            arguments.push(argument(ir, parameter).ok_or_else(|| refusal("takes", ty))?);
        }
        let mut results = Vec::new();
        for &ty in &types.results {
            results.push(ItemType::of(ir, ty).ok_or_else(|| refusal("gives", ty))?);
        }
        Ok(Self { arguments, is_written: written_arguments(ir, function), results })
    }
}

fn argument(ir: &Ir, parameter: Value) -> Option<Argument> {
    let name = parameter.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
    numbers_of(ir, parameter.ty(ir))?;
    Some(Argument::new(ir, name, parameter.ty(ir), Type::I64)).filter(|it| it.element.is_some())
}

/// What an array of a type is made of, if the interpreter has such numbers.
pub(super) fn numbers_of(cx: &Context, ty: Type) -> Option<Element> {
    let element = element_type(cx, ty);
    gyre_interpreter::Element::of(cx, element)?;
    let argument = Argument::new(cx, None, element, Type::I64);
    argument.element.filter(|_| argument.layout.is_none())
}

/// An argument of a function, as it is for items of a type: an `index` may have only 32 bits.
pub fn for_dtype(argument: &Argument, dtype: Dtype) -> Cow<'_, Argument> {
    let mut argument = Cow::Borrowed(argument);
    let is_index = argument.element.as_ref().is_some_and(|it| it.number == Number::Index);
    if is_index
        && dtype.bytes == 4
        && let Some(element) = &mut argument.to_mut().element
    {
        element.number_bits = 32;
    }
    argument
}

/// An argument as its source declares it, as in `%a: memref<4xf32>`.
pub fn declaration(argument: &Argument) -> String {
    argument.name.as_ref().map_or_else(|| argument.to_string(), |it| format!("%{it}: {argument}"))
}

/// Checks that a function or a kernel of a name gets as many arguments as it takes.
///
/// # Errors
/// If it doesn't. A note shows them.
pub fn require_count(name: &str, expected: &[Argument], given: usize) -> Result<(), Error> {
    if given == expected.len() {
        return Ok(());
    }
    let count = counted(expected.len(), "argument");
    let signature = Vec::from_iter(expected.iter().map(declaration)).join(", ");
    Err(Error::unplaced_with_note(
        format_args!("@{name} takes {count}, not {given}"),
        format_args!("it is @{name}({signature})"),
    ))
}

/// The error for what was given as the argument at a position.
pub fn wrong_argument(
    index: usize,
    argument: &Argument,
    given: impl Display,
    cause: &str,
) -> Error {
    let declaration = declaration(argument);
    Error::unplaced(format_args!("argument {index} is {declaration}, but {given} {cause}"))
}
