//! Printing, filling and comparing memrefs. A tensor can stand for one that is only read.

use std::io::Write;

use gyre_interpreter::{
    Datum, External, Format, Layout, Machine, Outcome, Points, Scalar, Sink, Unlinked, View, printf,
};
use gyre_ir_core::types::{ComplexType, FunctionType, VectorType};
use gyre_ir_core::{Context, FloatFormat, Type};

/// The endings of the functions' names. Each prints the elements that it is given.
const ELEMENTS: [&str; 12] =
    ["I8", "I16", "I32", "I64", "Ind", "BF16", "F16", "F32", "F64", "C32", "C64", "Vector4x4xf32"];

pub(super) fn link(
    cx: &Context,
    name: &str,
    signature: &FunctionType,
) -> Result<External, Unlinked> {
    let element_of = |ty: Type| {
        let element = ty.element(cx).filter(|_| !ty.is::<VectorType>(cx))?;
        Format::of(cx, element).map(|_| element)
    };
    let ends_with_element =
        |start: &str| name.strip_prefix(start).is_some_and(|it| ELEMENTS.contains(&it));
    let is_ranked = (0..=4).any(|rank| ends_with_element(&format!("printMemref{rank}d")));
    let shows_data = !ends_with_element("printMemrefShape");
    let prints = is_ranked || !shows_data || ends_with_element("printMemref");
    let verifies = ends_with_element("verifyMemRef");
    if !(prints || verifies || is_fill(name)) {
        return Err(Unlinked::Name);
    }
    let element = signature.inputs.first().and_then(|&ty| element_of(ty));
    let element = element.ok_or(Unlinked::Signature)?;
    match (&signature.inputs[1..], &signature.results[..]) {
        ([], []) if prints => {
            let printer =
                Printer { is_ranked, shows_data, is_complex: element.is::<ComplexType>(cx) };
            Ok(Box::new(move |machine, args| printer.print(machine, view(&args[0]))))
        }
        (&[value], []) if is_fill(name) && value == element => Ok(Box::new(fill)),
        (&[other], [Type::I64]) if verifies && element_of(other) == Some(element) => {
            Ok(Box::new(count_differences))
        }
        _ => Err(Unlinked::Signature),
    }
}

/// `fillResource1DFloat`, `fillResource3DInt8` and the like.
fn is_fill(name: &str) -> bool {
    let ending = name.strip_prefix("fillResource").and_then(|it| it.strip_prefix(['1', '2', '3']));
    matches!(ending, Some("DFloat" | "DInt" | "DInt8"))
}

fn view(arg: &Datum) -> &View {
    arg.as_view().expect("the signature has an array there")
}

fn fill(machine: &mut Machine, args: &[Datum]) -> Outcome<Vec<Datum>> {
    let memref = view(&args[0]);
    for indices in Points::of(memref.sizes()) {
        let place = machine.locate(memref, &indices)?;
        for (lane, &value) in args[1].lanes().iter().enumerate() {
            machine.write(place, lane, value)?;
        }
    }
    Ok(Vec::new())
}

fn numbers(machine: &mut Machine, array: &View, at: &[i64], sink: Sink) -> Outcome<Vec<Scalar>> {
    let (place, element) = (machine.locate(array, at)?, array.element());
    let number = |lane| {
        let value = machine.read(place, lane)?;
        Ok(element.format().scalar(machine.require_defined(value, sink)?))
    };
    (0..element.lanes()).map(number).collect()
}

/// How many elements differ by more than a small relative error, or -1 if the shapes do.
fn count_differences(machine: &mut Machine, args: &[Datum]) -> Outcome<Vec<Datum>> {
    let (found, expected) = (view(&args[0]), view(&args[1]));
    if found.sizes() != expected.sizes() {
        return Ok(vec![Datum::scalar(u64::MAX)]);
    }
    let is_near = |(found, expected): (&Scalar, &Scalar)| {
        let tolerance = match found.format {
            Format::Float(FloatFormat::F64) => 1e-12,
            Format::Float(FloatFormat::F32) => 1e-6,
            _ => return found.bits == expected.bits,
        };
        let (found, expected) = (found.float().to_f64(), expected.float().to_f64());
        found == expected || (found - expected).abs() <= tolerance * (expected.abs() + tolerance)
    };
    let mut count = 0;
    for at in Points::of(found.sizes()) {
        let found = numbers(machine, found, &at, Sink::Branch)?;
        let expected = numbers(machine, expected, &at, Sink::Branch)?;
        count += u64::from(!found.iter().zip(&expected).all(is_near));
    }
    Ok(vec![Datum::scalar(count)])
}

#[derive(Clone, Copy)]
struct Printer {
    is_ranked: bool,
    shows_data: bool,
    is_complex: bool,
}

impl Printer {
    fn print(self, machine: &mut Machine, array: &View) -> Outcome<Vec<Datum>> {
        machine.require_alive(array)?;
        let Layout { offset, sizes, strides } = array.layout();
        let (rank, address) = (sizes.len(), array.address());
        let unranked = if self.is_ranked { "" } else { "Unranked " };
        machine.print(format!(
            "{unranked}Memref base@ = {address:#x} rank = {rank} offset = {offset} \
             sizes = {sizes:?} strides = {strides:?}"
        ))?;
        if self.shows_data {
            machine.print(" data = \n")?;
            self.print_data(machine, array)?;
        }
        machine.print("\n").map(|()| Vec::new())
    }

    /// Each innermost row has a line, indented to its brackets.
    fn print_data(self, machine: &mut Machine, array: &View) -> Outcome {
        let sizes = array.sizes();
        let depth = sizes.len().max(1);
        let mut text = "[".repeat(depth).into_bytes();
        for at in Points::of(sizes) {
            match at.iter().rev().take_while(|&&index| index == 0).count() {
                reopened if reopened == at.len() => {}
                0 => _ = write!(text, ",{}", " ".repeat(depth + 1)),
                reopened => {
                    let [closing, opening] = ["]", "["].map(|bracket| bracket.repeat(reopened));
                    _ = write!(text, "{closing}, \n{}{opening}", " ".repeat(depth - reopened));
                    machine.print(std::mem::take(&mut text))?;
                }
            }
            self.write_element(&mut text, &numbers(machine, array, &at, Sink::Print)?);
        }
        text.extend("]".repeat(depth).bytes());
        machine.print(text)
    }

    fn write_element(self, text: &mut Vec<u8>, numbers: &[Scalar]) {
        let plain = Vec::from_iter(numbers.iter().copied().map(printf::plain));
        match *numbers {
            // C++ takes a number of one byte for a character.
            [Scalar { format: Format::Integer(ty), bits }] if ty.width == 8 => {
                text.push(bits as u8)
            }
            [_] => text.extend(plain[0].bytes()),
            _ => _ = write!(text, "({})", plain.join(if self.is_complex { "," } else { ", " })),
        }
    }
}
