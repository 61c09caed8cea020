//! Running a function of the host.

use std::path::Path;

use gyre_compiler::reflection::{Argument, Number};
use gyre_ir_core::{Function, Ir, Type, Value as IrValue};
use gyre_runtime::interpreter::{Element, Interpreter};

use super::arguments::check_arguments;
use super::array::NpyFile;
use super::datum::datums;
use super::results::{Array, Named, Results};
use super::session::Session;
use crate::failure::{Failure, Result};

pub fn run(session: &Session, ir: &Ir, function: Function) -> Result {
    let flags = session.flags;
    let in_source = |error| Failure::in_source(session.source, error);
    let interpreter =
        Interpreter::new(&gyre_runtime::semantics(), ir, function, session.settings());
    let interpreter = interpreter.map_err(in_source)?;

    let signature = function.signature(ir);
    let parameters = function.entry(ir).expect("it has been prepared").args(ir);
    let mut expected = Vec::new();
    for (index, &parameter) in parameters.iter().enumerate() {
        let given = flags.arguments.get(index).map(AsRef::as_ref);
        expected.push(argument(ir, parameter, given).ok_or_else(|| {
            let ty = parameter.ty(ir).display(ir);
            in_source(function.error(ir, format_args!("takes {ty}, which is no number or array")))
        })?);
    }
    if let Some(ty) = signature.results.iter().find(|&&ty| numbers_of(ir, ty).is_none()) {
        let message = format_args!("gives {}, which is no number or array", ty.display(ir));
        return Err(in_source(function.error(ir, message)));
    }
    let name = function.sym_name(ir).as_str(ir);
    let mut values = check_arguments(name, &expected, &flags.arguments).map_err(|failure| {
        match flags.function {
            None => failure.note("--kernel or --groups runs a kernel in place of this function"),
            Some(_) => failure,
        }
    })?;

    let is_written = gyre_runtime::written_arguments(ir, function);
    let written = Vec::from_iter((0..values.len()).filter(|&index| is_written[index]));
    let mut names = Vec::from_iter((0..signature.results.len()).map(Named::result));
    names.extend(written.iter().map(|&index| Named::argument(index, &expected, &values)));
    let results = Results::plan(names, &values, &flags.input, flags.output.as_deref())?;

    let args = datums(ir, &signature.inputs, &expected, &values)?;
    values.iter_mut().for_each(|value| value.release());
    let run = session.interpret(args, |args, console| interpreter.call(args, console))?;

    let returned = run.results.iter().zip(&signature.results).map(|(datum, &ty)| {
        let element = numbers_of(ir, ty).expect("that has been checked");
        Array::of_datum(datum, element, ir, ty)
    });
    let changed = written.iter().map(|&index| {
        let view = run.args[index].as_view().expect("a written argument is a memref");
        Array::of_buffer(&values[index], &view.buffer_bytes()).into_owned()
    });
    results.deliver(returned.chain(changed))?;
    session.show_times(run.times, "the interpreter")
}

/// What an array of a type is made of.
fn numbers_of(ir: &Ir, ty: Type) -> Option<gyre_compiler::reflection::Element> {
    let is_array = ty.element(ir).is_some() && ty.scalar(ir) == ty;
    let element = if is_array { ty.element(ir)? } else { ty };
    let mut numbers = Argument::new(ir, None, element, Type::I64);
    let mut numbers = numbers.element.take().filter(|_| numbers.layout.is_none())?;
    numbers.number_bits = Element::of(ir, element)?.number_bits();
    Some(numbers)
}

/// An `index` has 64 bits on the host, unless its file has only 32.
fn argument(ir: &Ir, parameter: IrValue, given: Option<&Path>) -> Option<Argument> {
    let name = parameter.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
    let mut argument = Argument::new(ir, name, parameter.ty(ir), Type::I64);
    let element = argument.element.as_mut()?;
    *element = numbers_of(ir, parameter.ty(ir))?;
    if element.number == Number::Index
        && let Some(path) = given.filter(|path| path.is_file())
        && NpyFile::open(path).is_ok_and(|file| file.dtype.bytes == 4)
    {
        element.number_bits = 32;
    }
    Some(argument)
}
